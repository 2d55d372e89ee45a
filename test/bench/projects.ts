// The projects, and how much of the run's time each gets.
import { rm } from 'node:fs/promises';
import path from 'node:path';
import { copyRealProject } from '../support/real-projects';
import { generateWorkspace } from './generated';
import { go, type Language, python, typescript } from './languages';

export interface Sizes {
  /** For warm queries by position, and as many others for those by name. */
  symbols: number;
  /** For each of the other operations. */
  operations: number;
  /** Of each kind. */
  edits: number;
  coldStarts: number;
}

export interface Project {
  name: string;
  language: Language;
  fill(folder: string): unknown;
  sizes: Sizes;
  /** How many turns the bare server and MCP take at the edits. On a large project one takes minutes. */
  editRounds: number;
  /** Those of a full run. */
  contenders: string[];
}

const SEXTANT = ['bare', 'mcp', 'cli', 'hook'];
const RIVALS = ['copilot', 'cclsp'];
const real = (name: Parameters<typeof copyRealProject>[0], language: Language, sizes: Sizes, contenders: string[]) => ({
  name,
  language,
  async fill(folder: string) {
    await copyRealProject(name, folder);
    // It is outside the tsconfig. Sextant would load it as a second project, which the bare server is spared.
    if (name === 'rxjs') await rm(path.join(folder, 'src', 'internal', 'umd.ts'));
  },
  sizes,
  editRounds: name === 'rxjs' ? 2 : 1,
  contenders,
});
const generated = (files: number) => ({
  name: `generated-${files}`,
  language: typescript,
  fill: (folder: string) => generateWorkspace(files, folder),
  sizes: { symbols: 12, operations: 8, edits: 8, coldStarts: 1 },
  editRounds: files <= 2000 ? 2 : 1,
  contenders: SEXTANT,
});
const LARGE = { symbols: 16, operations: 8, edits: 8, coldStarts: 1 };

export const projects: Project[] = [
  real('rxjs', typescript, { symbols: 30, operations: 8, edits: 8, coldStarts: 3 }, [
    ...SEXTANT,
    'bare-users',
    'vscode',
    ...RIVALS,
    ...RIVALS.map((rival) => `${rival}-tuned`),
  ]),
  real('effect', typescript, LARGE, ['bare', 'mcp', 'copilot']),
  real('django', python, LARGE, ['bare', 'mcp', ...RIVALS]),
  real('x-tools', go, LARGE, ['bare', 'mcp', ...RIVALS]),
  generated(2000),
  generated(20000),
];
