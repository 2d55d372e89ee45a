import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findRenames } from '../../src/checks/changes';
import { matchFindings } from '../../src/checks/matching';

/** `«` marks a finding, and the word after it is its message. */
function findingsIn(marked: string) {
  const findings = marked.split('\n').flatMap((text, line) =>
    [...text.matchAll(/«(\w*)/g)].map((match, earlier) => ({
      line,
      character: match.index - earlier,
      severity: 'error' as const,
      source: 'ts',
      code: '2304',
      message: `Cannot find ${match[1]}`,
    })),
  );
  return { text: marked.replaceAll('«', ''), findings };
}

function newFindings(before: string, after: string) {
  const now = findingsIn(after);
  const matches = matchFindings(findingsIn(before), now);
  return now.findings.filter((finding) => !matches.has(finding)).map(({ line, character }) => `${line}:${character}`);
}

describe('which findings are new', () => {
  test.each([
    ['lines added above', 'a\nf(«x)', '1\n2\n3\na\nf(«x)', []],
    ['re-indented', 'f(«x)', 'if (a) {\n\t\tf( «x )\n}', []],
    ['its line edited', 'const a = f(«x);', 'const total = g(1, «x, 2);', []],
    ['wrapped by a formatter', 'f(a, «x, b)', 'f(\n  a,\n  «x,\n  b,\n)', []],
    ['line ends converted', 'a\nf(«x)\nb', 'a\r\nf(«x)\r\nb', []],
    ['its block moved', 'f(«x)\na\nb\nc', 'a\nb\nc\nf(«x)', []],
    ['moved and edited', 'let n = f(«x, 1, 2);\na\nb\nc', 'a\nb\nc\nlet m = f(«x, 1, 2);', []],
    ['an identical one below', 'f(«x)\na', 'f(«x)\na\nf(«x)', ['2:2']],
    ['an identical one above', 'a\nf(«x)', 'f(«x)\nb\na\nf(«x)', ['0:2']],
    ['an identical one on its line', 'f(«x)', 'f(«x) + g(«x)', ['0:9']],
    ['another in its place', 'f(«x)', 'f(«y)', ['0:2']],
    ['fixed, and made elsewhere', 'return «x + 1;\na\nb', 'return 1;\na\nb\nlog(«x)', ['3:4']],
    ['fixed and made by another file', 'f(«x)\nf(x)', 'f(x)\nf(«x)', ['1:2']],
  ])('%s', (_, before, after, expected) => {
    expect(newFindings(before, after)).toEqual(expected);
  });

  test('a finding whose message changed where it stands is old', () => {
    const before = findingsIn('f(«x)');
    const after = { ...before, findings: [{ ...before.findings[0], message: 'reworded' }] };
    expect(matchFindings(before, after).size).toBe(1);
  });

  test('5,000 identical findings in a rewritten file', () => {
    const lines = (count: number, name: string) =>
      Array.from({ length: count }, (_, i) => `${name}${i}(«x)`).join('\n');
    expect(newFindings(lines(5000, 'f'), lines(5001, 'g'))).toHaveLength(1);
  });

  const file = fc.array(fc.constantFrom('}', '', 'return «x;', 'f(«x, «y);', 'g(a);', 'h(«y)', 'if (a) {'), {
    maxLength: 40,
  });
  const edit = fc.record({ kind: fc.constantFrom('insert', 'indent', 'move'), at: fc.nat(40), to: fc.nat(40) });

  test('edits that add no finding leave none new, and each added one counts once', async () => {
    await fc.assert(
      fc.property(
        file,
        fc.array(edit, { maxLength: 4 }),
        fc.array(fc.nat(40), { maxLength: 3 }),
        (old, edits, added) => {
          const lines: string[] = [...old];
          for (const { kind, at, to } of edits) {
            if (kind === 'insert') lines.splice(at, 0, `clean${to}();`);
            if (kind === 'indent') lines.splice(at, 0, ...lines.splice(at, 5).map((line) => `  ${line}`));
            if (kind === 'move') lines.splice(to, 0, ...lines.splice(at, 4));
          }
          for (const at of added) lines.splice(at, 0, 'return «x;');
          expect(newFindings(old.join('\n'), lines.join('\n'))).toHaveLength(added.length);
        },
      ),
      { seed: 3, numRuns: 500 },
    );
  });
});

describe('renames', () => {
  const body = 'one\ntwo\nthree\nfour\n';
  const deleted = (file: string, before: string) => ({ file, before, after: undefined });
  const created = (file: string, after: string) => ({ file, before: undefined, after });

  test('an edited file is followed, and an unrelated one is not', () => {
    const changes = [deleted('/a', body), created('/b', `${body}five\n`), deleted('/c', 'x\n'), created('/d', 'y\n')];
    expect([...findRenames(changes)]).toEqual([['/b', '/a']]);
  });

  test('of two copies, the one with the same name is the renamed file', () => {
    const changes = [deleted('/x/a', body), created('/y/b', body), created('/y/a', body)];
    expect([...findRenames(changes)]).toEqual([['/y/a', '/x/a']]);
  });
});
