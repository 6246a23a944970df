import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ModelFolder, modelPath } from '../../../src/cache/meaning/model-folder';
import { fromFolder, fromHub } from '../../../src/cache/meaning/model-sources';
import type { Progress } from '../../../src/queries/context';
import { MEANING_MODEL } from '../../../src/shared/meaning-model';
import { scripted } from '../../support/scripted-lens';
import { temporaryFolder } from '../../support/temporary';

const [TOKENIZER, WEIGHTS] = [Buffer.from('{"small":true}'), Buffer.alloc(200_000, 7)];
const described = (path: string, content: Buffer) => ({
  path,
  bytes: content.length,
  sha256: createHash('sha256').update(content).digest('hex'),
});
const files = { tokenizer: described('tokenizer.json', TOKENIZER), weights: described('onnx/tiny.onnx', WEIGHTS) };
const TINY = { repository: 'acme/tiny', revision: 'abc', licence: 'MIT', files };

/** Stands in for the hub until the test ends, and returns the paths that it is asked for. */
async function serve(answer: (response: ServerResponse) => void) {
  const asked: string[] = [];
  const server = createServer(({ url = '' }, response) => {
    asked.push(url);
    if (url === '/acme/tiny/resolve/abc/tokenizer.json') response.end(TOKENIZER);
    else answer(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close().closeAllConnections();
  });
  return asked;
}

function emptyCache() {
  const root = temporaryFolder();
  return { root, folder: new ModelFolder(modelPath(root, TINY), TINY) };
}

test('downloads the pinned revision, and counts its bytes', async () => {
  const asked = await serve((response) => response.end(WEIGHTS));
  const { root, folder } = emptyCache();
  const counts: number[] = [];
  await folder.install(fromHub(TINY, { onProgress: (bytes) => counts.push(bytes) }));
  expect(asked).toEqual(['/acme/tiny/resolve/abc/tokenizer.json', '/acme/tiny/resolve/abc/onnx/tiny.onnx']);
  expect(counts.at(-1)).toBe(TOKENIZER.length + WEIGHTS.length);
  expect(await folder.isIntact()).toBe(true);
  expect(readdirSync(join(root, 'models'))).toEqual(['abc']);
});

test.each<[string, (response: ServerResponse) => void, RegExp]>([
  ['other content', (response) => response.end(Buffer.alloc(WEIGHTS.length)), /tiny.onnx .* checksum differs/],
  ['an early end', (response) => response.end(WEIGHTS.subarray(0, 1000)), /cut short/],
  [
    'a dropped connection',
    (response) => response.write(WEIGHTS.subarray(0, 1000), () => response.socket?.end()),
    /cut short/,
  ],
  ['too much', (response) => response.end(Buffer.concat([WEIGHTS, WEIGHTS])), /larger than expected/],
  ['an HTTP error', (response) => response.writeHead(503).end(), /Cannot download onnx\/tiny.onnx .* answered 503/],
])('says so and leaves nothing behind after %s', async (_, answer, message) => {
  await serve(answer);
  const { root, folder } = emptyCache();
  await expect(folder.install(fromHub(TINY))).rejects.toThrow(message);
  expect(readdirSync(root)).toEqual([]);
});

test('can be cancelled halfway', async () => {
  await serve((response) => response.write(WEIGHTS.subarray(0, 1000)));
  const { root, folder } = emptyCache();
  const controller = new AbortController();
  const onProgress = (bytes: number) => bytes > TOKENIZER.length && controller.abort();
  await expect(folder.install(fromHub(TINY, { signal: controller.signal, onProgress }))).rejects.toMatchObject({
    name: 'AbortError',
  });
  expect(readdirSync(root)).toEqual([]);
});

test('takes a copy of the repository, names a missing file, and notices later damage', async () => {
  const [copy, { folder }] = [temporaryFolder(), emptyCache()];
  writeFileSync(join(copy, 'tokenizer.json'), TOKENIZER);
  await expect(folder.install(fromFolder(copy))).rejects.toThrow('has no tiny.onnx');
  mkdirSync(join(copy, 'onnx'));
  writeFileSync(join(copy, 'onnx/tiny.onnx'), WEIGHTS);
  await folder.install(fromFolder(copy));
  expect(await folder.isIntact()).toBe(true);
  writeFileSync(join(folder.path, 'tiny.onnx'), 'scribble');
  await expect(folder.read(files.weights)).rejects.toThrow('is damaged');
});

test('names the model before asking for it, and searches words when that fails', async () => {
  const asked = await serve((response) => response.writeHead(404).end());
  const { history, lens, cacheDir } = scripted();
  const { id } = history.session({}, 'The websocket disconnects');
  await lens.ask('maintain-cache', {});
  expect(asked).toEqual([]);

  const notices: unknown[] = [];
  const onProgress = ({ notice }: Progress) => notices.push([notice, asked.length]);
  await expect(lens.ask('enable-semantic', {}, { onProgress })).rejects.toThrow('answered 404');
  expect(notices).toEqual([[expect.stringContaining(`${MEANING_MODEL.repository} (24 MB`), 0]]);

  expect(await lens.ask('search', { query: 'websocket', mode: 'hybrid' })).toMatchObject({
    hits: [{ sessionId: id }],
    warnings: [expect.stringContaining('enable-semantic')],
  });
  await expect(lens.ask('similar-sessions', { sessionId: id })).rejects.toThrow('enable-semantic');
  expect(readdirSync(cacheDir, { recursive: true }).filter((name) => /meaning|models/.test(`${name}`))).toEqual([]);
});
