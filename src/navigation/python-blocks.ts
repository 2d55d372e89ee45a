// pyright's outline and call hierarchy know only the last declaration of a name, and so not a property's getter.
import type { Position, Range } from 'vscode-languageserver-protocol';
import type { Source } from '../workspace/texts';

const TOKEN =
  /("""|''')(?:\\[^]|[^\\])*?\1|"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'|#.*|\\\r?\n|[()[\]{}]|\s*\n([ \t]*)(?=[^\s#])/g;

/** From the name of a `def` or a `class` to the end of its body. Undefined if the position is at no such name. */
export function blockAt(source: Source, name: Position): Range | undefined {
  const before = source.getText({ start: { ...name, character: 0 }, end: name });
  const indent = /^(\s*)(?:(?:async\s+)?def|class)\s+$/.exec(before)?.[1]?.length;
  if (indent === undefined) return undefined;
  const start = source.offsetAt(name);
  const text = source.getText().slice(start);
  let depth = 0;
  let end = text.length;
  for (const { 0: token, 2: lineStart, index } of text.matchAll(TOKEN)) {
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token)) depth--;
    else if (lineStart !== undefined && depth <= 0 && lineStart.length <= indent) {
      end = index;
      break;
    }
  }
  return { start: name, end: source.positionAt(start + text.slice(0, end).trimEnd().length) };
}
