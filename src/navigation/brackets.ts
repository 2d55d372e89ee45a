// Just enough reading of source text to show a call whole, or to see where a declaration ends. It never decides which
// symbol is meant.

const MAX_SPAN = 100_000;
const MAX_CALL = 160;
const LONGEST_CALL = 600;
/** A lone `'` (a Rust lifetime, an apostrophe) begins none. */
const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'(?!\w)|`(?:[^`\\]|\\[^])*`/;
const COMMENT = /(?<=\s)(?:\/\/|#) [^\n]*|\/\*[^]*?\*\//;
/** It stands where a division cannot. */
const PATTERN =
  /\/(?<=(?:[(,=:[&|?]|(?<![\w)\]])!|=>|\breturn)\s{0,40}\/)(?![*/,)])(?:[^/\\\n[]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\//;
const TOKEN = new RegExp(`${STRING.source}|(${COMMENT.source})|${PATTERN.source}|[()[\\]{}]`, 'g');
const SEPARATED = new RegExp(`${TOKEN.source}|=>|[,;>]|(?<=\\w)<(?![<=])|<(?=[A-Z\\r\\n]|const )`, 'g');
const TO_ARGUMENTS = /^(?:\?\.|!)?\s*(?:(?:::)?<[^;()]*?(?:\([^;()]*\)[^;()]*?)*?>|\[[\w\s,.*]*\])?\(/;

/** The offset of the bracket that closes the one at `opening`. */
export function closingOf(text: string, opening: number): number | undefined {
  let depth = 0;
  for (const { 0: token, index } of text.slice(opening, opening + MAX_SPAN).matchAll(TOKEN)) {
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token) && --depth === 0) return opening + index;
  }
  return undefined;
}

/** Whether a script's declaration, of which this is the start, has ended at a comma or a semicolon of its own. */
export function hasEnded(code: string): boolean {
  const open: string[] = [];
  for (const [token] of code.matchAll(SEPARATED)) {
    if (/^[([{<]$/.test(token)) open.push(token);
    else if (token === '>' && open.at(-1) === '<') open.pop();
    else if (/^[,;]$/.test(token) && open.length === 0) return true;
    else if (/^[)\]}]$/.test(token)) {
      // What looked like type arguments was a comparison.
      while (open.at(-1) === '<') open.pop();
      if (open.pop() === undefined) return true;
    }
  }
  return false;
}

/** The offset of the parenthesis that makes the name which ends at `nameEnd` a call. */
export function argumentsAfter(text: string, nameEnd: number): number | undefined {
  const match = TO_ARGUMENTS.exec(text.slice(nameEnd, nameEnd + 300));
  // In `f<T extends Base<U>>(`, the last bracket is not Base's.
  const isBalanced = match?.[0].split('<').length === match?.[0].split(/(?<![=-])>/).length;
  return match && isBalanced ? nameEnd + match[0].length - 1 : undefined;
}

/** Whether a script calls the name as in `f.call(…)`, `f!(…)`, `(f as F)(…)`, `(a ? f : g)(…)` or `x['f'](…)`. */
export function isIndirectCall(text: string, nameStart: number, nameEnd: number): boolean {
  const [before, after] = [text.slice(Math.max(0, nameStart - 80), nameStart), text.slice(nameEnd, nameEnd + 40)];
  if (/^(!|[!?]?\.(call|apply))\(/.test(after) || (/\[['"]$/.test(before) && /^['"]\](\?\.)?\(/.test(after)))
    return true;
  if (!/^!?\s*(\)|as |satisfies |: |\|\||\?\?)/.test(after)) return false;
  // The parenthesis only groups: it is no call's, and no keyword's.
  const group =
    /(?<=(?:^|[^\w$)\]>.\s]|=>|\n|\b(?:return|await|new|void))[ \t]*)\((?:[^()]*(?:[?:]|\|\|) |0, )?[\w$.]*$/.exec(
      before,
    );
  const closing = group ? closingOf(text, nameStart - group[0].length) : undefined;
  return closing !== undefined && text[closing + 1] === '(';
}

/** The call on one line, with its receiver and arguments. In a long one, the bodies of callbacks become `{…}`. */
export function callText(text: string, nameStart: number, nameEnd: number): string | undefined {
  const opening = argumentsAfter(text, nameEnd);
  const closing = opening === undefined ? undefined : closingOf(text, opening);
  if (closing === undefined) {
    // A shell's command goes on over lines that end in a backslash.
    return /^(?:.*\\\r?\n)+.*/
      .exec(text.slice(nameStart, nameStart + LONGEST_CALL))?.[0]
      .replace(/\s*\\\r?\n\s*/g, ' ');
  }
  const receiver =
    /(?:new\s+)?(?:[\w$]+(?:\?\.|\.|::?|->))*$/.exec(text.slice(Math.max(0, nameStart - 60), nameStart))?.[0] ?? '';
  const call = receiver + text.slice(nameStart, closing + 1);
  const whole = oneLine(call);
  const short = whole.length > MAX_CALL ? oneLine(withoutBodies(call)) : whole;
  return short.length > LONGEST_CALL ? `${short.slice(0, LONGEST_CALL)}…` : short;
}

function oneLine(code: string): string {
  return code
    .replace(TOKEN, (token, comment: string | undefined) => (comment === undefined ? token : ''))
    .replace(/(?<=[([])\s*\n\s*|,?\s*\n\s*(?=[)\]])/g, '')
    .replace(/\s*\n\s*/g, ' ');
}

function withoutBodies(code: string): string {
  const match = /(=>|\)|\|)\s*\{/.exec(code);
  const opening = match ? match.index + match[0].length - 1 : undefined;
  const closing = opening === undefined ? undefined : closingOf(code, opening);
  return closing === undefined ? code : `${code.slice(0, opening)}{…}${withoutBodies(code.slice(closing + 1))}`;
}
