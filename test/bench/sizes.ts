import type { Sandbox } from '../support/sandbox';
import type { Project } from './projects';
import { type Workload, workloadFor } from './workload';

/** A run with fewer samples takes the first of a full run's, whose reference answers are likely in the cache. */
export async function sizedWorkload(
  sandbox: Sandbox,
  project: Project,
  { seed, samples }: { seed: number; samples?: number },
): Promise<Workload> {
  if (!samples) return workloadFor(sandbox, project, seed);
  const sizes = { ...project.sizes };
  for (const key of ['symbols', 'operations', 'edits']) sizes[key] = Math.max(sizes[key], samples);
  const { cold, warmUp, operations, ...lists } = await workloadFor(sandbox, { ...project, sizes }, seed);
  const rank = (index: number) =>
    operations.slice(0, index).filter(({ question }) => question.operation === operations[index].question.operation)
      .length;
  const shortened = Object.entries(lists).map(([name, cases]) => [name, cases.slice(0, samples)]);
  return {
    ...Object.fromEntries(shortened),
    cold,
    warmUp,
    operations: operations.filter((_, index) => rank(index) < samples),
  };
}
