/** Runs `work`, which must not reject, one at a time. All calls made during a run share the one run that follows it. */
export function coalesced(work: () => Promise<void>): () => Promise<void> {
  let last = Promise.resolve();
  let isQueued = false;
  return () => {
    if (!isQueued) {
      isQueued = true;
      last = last.then(() => {
        isQueued = false;
        return work();
      });
    }
    return last;
  };
}
