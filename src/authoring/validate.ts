// `sextant validate`: every finding, with its file, line and column.
import path from 'node:path';
import { type FileOrigin, filesFor } from '../config/file';
import type { ConfigStore } from '../config/store';
import type { ConfigRequest } from '../config/types';
import { displayPath } from '../platform/paths';
import { plural, Unavailable } from '../platform/report';
import { documentOf } from './diagnostics';
import { identify, Review } from './review';

export interface Validation {
  text: string;
  /** A file is ignored, or an entry rejected. */
  rejects: boolean;
}

/** The named file, or else the folder's files and the user's. `requestFor` describes the caller in a folder. */
export function validate(
  store: ConfigStore,
  requestFor: (folder: string) => ConfigRequest,
  folder: string,
  named?: string,
): Validation {
  const reviews =
    named === undefined
      ? filesFor(folder, store.home)
          .flatMap((origin) => store.reader.read(origin) ?? [])
          .map((file) => new Review(store, requestFor(folder), file))
      : [reviewNamed(store, requestFor, folder, named)];
  if (reviews.length === 0) {
    return {
      text: 'There is no lsp.json, in this folder or in ~/.mework: the built-in servers answer.',
      rejects: false,
    };
  }
  const shown = ({ file }: Review): string => displayPath(folder, named ?? file.path ?? '');
  const lines = reviews.flatMap((review) => {
    const document = documentOf(review);
    return review.findings.map(({ span, severity, message }) => {
      const { line, character } = document.positionAt(span.offset);
      return `${shown(review)}:${line + 1}:${character + 1}: ${severity}: ${message}`;
    });
  });
  const total = `${lines.length > 0 ? plural(lines.length, 'finding') : 'No findings'} in ${reviews.map(shown).join(', ')}`;
  return {
    text: [...lines, total].join('\n'),
    rejects: reviews.some(({ findings }) => findings.some(({ rejects }) => rejects)),
  };
}

/** A file that is in none of the four places is judged as if it were the folder's `.mework/lsp.json`. */
function reviewNamed(
  store: ConfigStore,
  requestFor: (folder: string) => ConfigRequest,
  folder: string,
  named: string,
): Review {
  const known = identify(named, store.home);
  const origin: FileOrigin = known?.origin ?? { path: named, layer: 'workspace', copilot: false };
  const file = store.reader.read(origin);
  if (!file) throw new Unavailable(`There is no file ${named}.`);
  const placed = known ? file : { ...file, path: path.join(folder, '.mework', 'lsp.json') };
  return new Review(store, requestFor(known?.folder ?? folder), placed);
}
