import { copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { writeNotices } from './scripts/write-notices.mjs';

const development = process.argv.includes('--development');
const common = { bundle: true, minify: !development, sourcemap: development, metafile: true, logLevel: 'warning' };
const node = { ...common, platform: 'node', target: 'node20', mainFields: ['module', 'main'] };

/** What the CommonJS libraries in an ES module expect. */
const COMMONJS_GLOBALS = `import { createRequire as __createRequire } from 'node:module';
import { fileURLToPath as __toPath } from 'node:url';
const require = __createRequire(import.meta.url), __filename = __toPath(import.meta.url), __dirname = __toPath(new URL('.', import.meta.url));`;

/** As a plain external, its whole API would be copied for each file that imports it, which slows activation. */
const importVscodeOnce = {
  name: 'vscode',
  setup(bundle) {
    bundle.onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === 'once' ? { path, external: true } : { path, namespace: 'once' },
    );
    bundle.onLoad({ filter: /^vscode$/, namespace: 'once' }, () => ({ contents: "export * from 'vscode';" }));
  },
};

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
// sql.js looks for this beside the script that holds it.
copyFileSync(fileURLToPath(import.meta.resolve('sql.js/dist/sql-wasm.wasm')), 'dist/sql-wasm.wasm');
// So does onnxruntime-web for these, once search by meaning is used.
for (const name of ['ort-wasm-simd-threaded.mjs', 'ort-wasm-simd-threaded.wasm'])
  copyFileSync(fileURLToPath(import.meta.resolve(`onnxruntime-web/${name}`)), `dist/${name}`);

const results = await Promise.all([
  // Split, so that a command loads only the code that it uses.
  build({
    ...node,
    entryPoints: { worker: 'src/worker/main.ts', cli: 'src/cli/main.ts' },
    outdir: 'dist',
    format: 'esm',
    splitting: true,
    banner: { js: COMMONJS_GLOBALS },
  }),
  build({ ...node, entryPoints: ['src/extension.ts'], outfile: 'dist/extension.cjs', plugins: [importVscodeOnce] }),
  build({
    ...common,
    entryPoints: {
      transcript: 'webview/transcript/main.ts',
      cost: 'webview/cost/main.ts',
      investigate: 'webview/investigate/main.ts',
    },
    outdir: 'dist/webview',
    target: 'es2022',
    loader: { '.ttf': 'file' },
  }),
]);
writeNotices(
  results.map(({ metafile }) => metafile),
  'dist/THIRD-PARTY-NOTICES.txt',
);
