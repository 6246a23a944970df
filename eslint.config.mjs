import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** Data flows down this list, so a folder may import only the folders named beside it. */
const MAY_IMPORT = {
  shared: [],
  sqlite: [],
  opencode: ['shared', 'sqlite'],
  cache: ['shared', 'sqlite', 'opencode'],
  queries: ['shared', 'sqlite', 'opencode', 'cache'],
  worker: ['shared', 'opencode', 'cache', 'queries'],
  cli: ['shared', 'opencode', 'queries', 'worker', 'mcp'],
  mcp: ['shared', 'opencode', 'queries', 'worker'],
  editor: ['shared', 'opencode', 'queries', 'worker'],
};

const restrictImports = (files, patterns) => ({
  files: [files],
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
});

const layers = Object.entries(MAY_IMPORT).map(([folder, allowed]) => {
  const forbidden = Object.keys(MAY_IMPORT).filter((other) => other !== folder && !allowed.includes(other));
  return restrictImports(`src/${folder}/**`, [
    { regex: `^(\\.\\./)+(${forbidden.join('|')}|webview)/`, message: 'Imports point against the flow of data.' },
    ...(folder === 'editor' ? [] : [{ regex: '^vscode$', message: 'Only src/editor talks to the editor.' }]),
  ]);
});

export default defineConfig(
  { ignores: ['dist', 'media/demo', 'test-results'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['src/**/*.ts', 'webview/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
    },
  },
  layers,
  restrictImports('webview/**', [
    {
      regex: '/src/(?!shared/)',
      allowTypeImports: true,
      message: 'Pages share only types and src/shared with the host.',
    },
  ]),
);
