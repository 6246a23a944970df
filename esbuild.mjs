import { copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const development = process.argv.includes('--development');
const common = { bundle: true, minify: !development, sourcemap: development, logLevel: 'warning' };

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
// sql.js looks for this beside the script that holds it.
copyFileSync(fileURLToPath(import.meta.resolve('sql.js/dist/sql-wasm.wasm')), 'dist/sql-wasm.wasm');

await Promise.all([
  build({
    ...common,
    entryPoints: { extension: 'src/extension.ts', worker: 'src/worker/main.ts', cli: 'src/cli/main.ts' },
    outdir: 'dist',
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    external: ['vscode'],
  }),
  build({
    ...common,
    entryPoints: { transcript: 'webview/transcript/main.ts', cost: 'webview/cost/main.ts' },
    outdir: 'dist/webview',
    target: 'es2022',
    loader: { '.ttf': 'file' },
  }),
]);
