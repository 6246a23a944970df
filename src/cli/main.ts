#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { createProgram } from './program';

// Otherwise V8 optimises SQLite at once, which costs a short command more time than it saves.
setFlagsFromString('--wasm-tiering-budget=500000000');

// A reader such as `head` may close the pipe early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit(0);
});

// Left to itself, commander would take an editor's runtime for a packaged Electron app, whose arguments differ.
await createProgram(new URL('worker.js', import.meta.url)).parseAsync(process.argv, { from: 'node' });
