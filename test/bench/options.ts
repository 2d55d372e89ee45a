import { InvalidArgumentError } from 'commander';

/** Parses an option such as `bare,mcp`. */
export const someOf = (names: string[]) => (written: string) => {
  const chosen = written.split(',');
  if (chosen.every((name) => names.includes(name))) return chosen;
  throw new InvalidArgumentError(`Choose from ${names.join(', ')}.`);
};
