import path from 'node:path';
import { SymbolKind, type Position, type Range } from 'vscode-languageserver-protocol';
import type { Source } from '../workspace/texts';
import { uriOf } from '../workspace/uris';
import { offsetsOf } from '../workspace/words';
import { symbols, type RawSymbol } from './replies';
import type { Session } from './session';

const CALLABLE: number[] = [SymbolKind.Function, SymbolKind.Method, SymbolKind.Constructor];
const ASSIGNED_FUNCTION = /(?<![\w$.])((?:[\w$]+\.)+)([\w$]+)\s*=\s*(?:async\s+)?function\b[\s*]*/g;
/** How far into a line such an assignment is looked for. */
const MAX_ASSIGNMENT = 200;

export interface OutlineSymbol {
  /** The qualified name, such as `['Cart', 'total']`. */
  path: string[];
  kind: number;
  range: Range;
  /** Where its name stands. */
  position: Position;
  depth: number;
  /** Inside a function's body. */
  isLocal: boolean;
  /** It declares no name of its own: a callback, or Rust's `impl`. */
  isAnonymous: boolean;
}

export function isCallable(kind: number): boolean {
  return CALLABLE.includes(kind);
}

export function comparePositions(a: Position, b: Position): number {
  return a.line - b.line || a.character - b.character;
}

export function contains({ start, end }: Range, position: Position): boolean {
  return comparePositions(start, position) <= 0 && comparePositions(position, end) <= 0;
}

/** The parts of a name as people and servers write it: `Cart::total`, `(*Cart[T]).Total`, `total(int)`, `M:run`. */
export function nameParts(name: string): string[] {
  let plain = name.trim().replace(/^\(\*?([^)]*)\)\./, '$1.');
  for (let earlier = ''; earlier !== plain;)
    [earlier, plain] = [plain, plain.replace(/(?<=\w)(<[^<>]*>|\[[^[\]]*\])/, '')];
  return plain
    .replace(/(?<=.)\(.*$/s, '')
    .replace('.prototype.', '.')
    .split(/::|->|[.:\\]|(?<=\w)#/)
    .map((part) => part.trim())
    .filter(Boolean);
}

/** Where `name` stands in a range: servers' ranges often start at a decorator, a comment or a keyword. */
export function namePosition(source: Source, range: Range, name: string): Position | undefined {
  // On the first line, a server that counts the BOM is one character ahead.
  const start = Math.max(0, source.offsetAt(range.start) - Number(range.start.line === 0));
  const text = source.getText().slice(start, Math.min(source.offsetAt(range.end), start + 5000) + name.length);
  const offset = offsetsOf(text, name).find(
    (at) => text[at - 1] !== '@' && !/(^|\n)\s*(\/\/|\/?\*|# )[^\n]*$/.test(text.slice(0, at)),
  );
  return offset === undefined ? undefined : source.positionAt(start + offset);
}

/** A file's declarations in order, each after the one that holds it. */
export async function outlineOf(session: Session, file: string): Promise<OutlineSymbol[]> {
  const { server } = session;
  const current = server.workspace.texts.source(file);
  const known = current && server.outlines.get(current);
  if (known) return known;
  return session.run(async (inside) => {
    const source = server.documents.sourceOf(file);
    if (!source) return [];
    const outline = flatten(source, await rawOutline(inside, file));
    if (outline.length > 0 || server.inbox.progress.size === 0) server.outlines.set(source, outline);
    return outline;
  });
}

function rawOutline(session: Session, file: string): Promise<RawSymbol[]> {
  const { behaviour, dialect, documents, workspace } = session.server;
  // The outline is cached by our text, which may be newer than what the server was last told.
  if (documents.has(file)) documents.open(file);
  if (behaviour.outline) return behaviour.outline(session, file);
  const method = 'textDocument/documentSymbol';
  return dialect.outlinesClosedFiles && workspace.lists(path.dirname(file))
    ? session.request(method, { textDocument: { uri: uriOf(file) } }, symbols)
    : session.ask(file, method, {}, symbols);
}

function flatten(source: Source, raw: RawSymbol[]): OutlineSymbol[] {
  const outline: OutlineSymbol[] = [];
  const visit = (siblings: RawSymbol[], parent: OutlineSymbol | undefined): void => {
    const ranged = siblings.flatMap((symbol) => {
      const range = symbol.range ?? symbol.location?.range;
      return range ? [{ symbol, range }] : [];
    });
    const open: OutlineSymbol[] = [];
    for (const { symbol, range } of ranged.sort((a, b) => comparePositions(a.range.start, b.range.start))) {
      // A flat list says what holds what only by its ranges.
      const holder = symbol.location && open.findLast((each) => contains(each.range, range.end));
      const described = describe(source, symbol, range, holder ?? parent);
      if (symbol.location) open.splice(holder ? open.indexOf(holder) + 1 : 0, Infinity, described);
      outline.push(described);
      visit(symbol.children ?? [], described);
    }
  };
  visit(raw, undefined);
  return outline;
}

function describe(source: Source, symbol: RawSymbol, range: Range, parent: OutlineSymbol | undefined): OutlineSymbol {
  const implemented = /^impl\b(?:<.*?>)?\s(?:.*\sfor\s)?(?:&(?:'\w+ )?|mut |dyn )*(.+)/s.exec(symbol.name)?.[1];
  const isCallback = /^[<(].*[>)]$| callback$|^$/s.test(symbol.name);
  const parts = isCallback ? [] : nameParts(implemented ?? symbol.name);
  const selection = symbol.selectionRange ?? range;
  const name = parts.at(-1) ?? '';
  const isValue = parent?.kind === SymbolKind.Variable || parent?.kind === SymbolKind.Constant;
  // An arrow function is listed as the variable that holds it; an object's members are not locals.
  const isMember =
    symbol.kind === SymbolKind.Property || symbol.kind === SymbolKind.Method || symbol.kind === SymbolKind.Field;
  const position = namePosition(source, selection, name) ?? namePosition(source, range, name) ?? selection.start;
  const assigned = name && isCallable(symbol.kind) ? assignedProperty(source, position) : undefined;
  return {
    path: assigned?.path ?? [...(parent?.path ?? []), ...parts],
    kind: symbol.kind,
    range: assigned && !contains(range, assigned.position) ? { ...range, start: assigned.position } : range,
    position: assigned?.position ?? position,
    depth: parent ? parent.depth + 1 : 0,
    isLocal: parent !== undefined && (parent.isLocal || isCallable(parent.kind) || (isValue && !isMember)),
    isAnonymous: implemented !== undefined || parts.length === 0,
  };
}

/** In `View.prototype.render = function draw(…)`, others know the function as `View.render`; the outline says `draw`. */
function assignedProperty(source: Source, name: Position): Pick<OutlineSymbol, 'path' | 'position'> | undefined {
  if (name.character > MAX_ASSIGNMENT) return undefined;
  const line = source.getText({ start: { ...name, character: 0 }, end: { ...name, character: MAX_ASSIGNMENT } });
  for (const { 0: text, 1: owner = '', 2: property = '', index } of line.matchAll(ASSIGNED_FUNCTION)) {
    const character = index + owner.length;
    if (name.character !== character && name.character !== index + text.length) continue;
    if (owner === 'this.' || owner + property === 'module.exports') return undefined;
    const path = nameParts(owner.replace(/^(module\.)?exports\./, '') + property);
    return { path, position: { ...name, character } };
  }
  return undefined;
}
