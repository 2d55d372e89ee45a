import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

// A folder imports only from those before it.
const layers = [
  'platform',
  'config',
  'install',
  'workspace',
  'servers',
  'navigation',
  'checks',
  'edits',
  'authoring',
  'tools',
  'engine',
  'clients',
];
const noVscode = { regex: '^vscode(-languageclient.*)?$', message: 'Only clients/vscode may import vscode.' };
const forbid = (files, ...patterns) => ({
  files: [files],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});
const from = (folders) => `^(\\.\\./)+(${folders.join('|')})/`;
const engineInternals = {
  regex: `${from(layers.slice(1, -1))}(?!(protocol|schemas|descriptions)$)`,
  message: "A client imports only platform/, the engine's protocol and the tools' schemas.",
};

export default defineConfig(
  { ignores: ['dist/', 'samples/', 'test-results/'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['**/*.ts', '**/*.mts'], extends: [tseslint.configs.recommended] },
  {
    files: ['src/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  layers.slice(0, -1).map((layer, index) =>
    forbid(`src/${layer}/**`, noVscode, {
      regex: from(layers.slice(index + 1)),
      message: `${layer}/ imports only from the folders before it (docs/architecture.md).`,
    }),
  ),
  forbid('src/clients/**', noVscode, engineInternals),
  forbid('src/clients/vscode/**', engineInternals),
);
