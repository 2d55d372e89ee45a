// A server may echo what `${VAR}` gave it. Whatever we show of its words gets the variable back.
import { isCredential } from '../platform/environment';

/** Replacing a short or plain word, such as `true` or `production`, would garble the answers that happen to hold it. */
function isTelling(name: string, value: string): boolean {
  return isCredential(name) ? value.length >= 4 : value.length >= 8 && /[^a-z]/i.test(value);
}

/** Undefined if no value needs hiding. A value of several lines is hidden line by line, as logs are kept. */
export function concealing(values: ReadonlyMap<string, string>): ((text: string) => string) | undefined {
  const names = new Map(
    [...values].flatMap(([name, value]) =>
      value
        .split(/\r?\n/)
        .filter((line) => isTelling(name, line))
        .flatMap((line) => [line, JSON.stringify(line).slice(1, -1)])
        .map((spelling) => [spelling, name] as const),
    ),
  );
  if (names.size === 0) return undefined;
  const longestFirst = [...names.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map((each) => each.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|'), 'g');
  return (text) => text.replace(pattern, (value) => `\${${names.get(value)}}`);
}
