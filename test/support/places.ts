/** `file:line:character` of each whole `word` in the files, in the order that answers list them. */
export function placesOf(files: Record<string, string>, word: string) {
  return Object.keys(files)
    .sort()
    .flatMap((file) =>
      files[file]
        .replace(/^\uFEFF/, '')
        .split('\n')
        .flatMap((line, index) =>
          [...line.matchAll(new RegExp(`\\b${word}\\b`, 'g'))].map(
            (match) => `${file}:${index + 1}:${match.index + 1}`,
          ),
        ),
    );
}

/** The tool's input for a place that an answer printed. */
export function inputAt(place: string) {
  const [, filePath, line, character] = /^(.*):(\d+):(\d+)$/.exec(place)!;
  return { filePath, line: Number(line), character: Number(character) };
}

/** The places in an answer's text. */
export function placesIn(text: string) {
  let file = '';
  return text.split('\n').flatMap((line) => {
    const position = /^ +(\d+:\d+) /.exec(line)?.[1];
    if (!line.startsWith(' ')) file = line;
    return position ? [`${file}:${position}`] : [];
  });
}
