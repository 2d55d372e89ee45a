import { parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { allowsComments } from '../workspace/jsonc';
import type { Finding } from './finding';
import { extensionOf, grammarOf, MAX_PARSED_LENGTH, type Parsers, type SyntaxNode } from './parsers';

interface Fault {
  offset: number;
  message: string;
}

function jsonFaults(file: string, text: string): Fault[] {
  const errors: ParseError[] = [];
  const lenient = allowsComments(file);
  parse(text, errors, { disallowComments: !lenient, allowTrailingComma: lenient, allowEmptyContent: lenient });
  return errors.map(({ offset, error }) => ({
    offset,
    message: printParseErrorCode(error).replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`),
  }));
}

async function yamlFaults(text: string): Promise<Fault[]> {
  const { parseAllDocuments } = await import('yaml');
  return parseAllDocuments(text, { prettyErrors: false }).flatMap(({ errors }) =>
    errors.map(({ pos, message }) => ({ offset: pos[0], message })),
  );
}

function treeFaults(node: SyntaxNode): Fault[] {
  if (node.isMissing) return [{ offset: node.startIndex, message: `Missing ${node.type}` }];
  if (!node.hasError) return [];
  const inner = node.children.flatMap((child) => (child ? treeFaults(child) : []));
  if (inner.length > 0) return inner;
  // An error node can begin with whole statements that are fine: the trouble starts at its first loose token.
  const start = (node.isError && node.children.find((child) => child?.isNamed === false)) || node;
  const near = node.text
    .slice(start.startIndex - node.startIndex)
    .trim()
    .split(/\r?\n/, 1)[0]
    ?.slice(0, 40);
  return [{ offset: start.startIndex, message: `Syntax error near '${near}'` }];
}

function formatOf(file: string): 'json' | 'yaml' | undefined {
  const extension = extensionOf(file);
  return /^\.jsonc?$/.test(extension) ? 'json' : /^\.ya?ml$/.test(extension) ? 'yaml' : undefined;
}

export function hasParser(file: string): boolean {
  return (grammarOf(file) ?? formatOf(file)) !== undefined;
}

/** The file's syntax errors; undefined if we have no parser for it, or it is too large. */
export async function syntaxFindings(parsers: Parsers, file: string, text: string): Promise<Finding[] | undefined> {
  if (!hasParser(file) || text.length > MAX_PARSED_LENGTH) return undefined;
  const grammar = grammarOf(file);
  const faults = grammar
    ? await parsers.parse(grammar, text, treeFaults)
    : formatOf(file) === 'json'
      ? jsonFaults(file, text)
      : await yamlFaults(text);
  const document = TextDocument.create(file, '', 0, text);
  // What a parser says after its first complaint about a place follows from that one.
  return faults
    ?.filter(({ offset }, index) => offset !== faults[index - 1]?.offset)
    .map(({ offset, message }) => ({
      ...document.positionAt(offset),
      severity: 'error',
      source: 'syntax',
      code: '',
      message,
    }));
}
