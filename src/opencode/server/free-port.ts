import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

/** For OpenCode 1.x, `--port 0` means its default port when that is free, where other tools would find it. */
export async function freePort(): Promise<number> {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), 'close');
  return port;
}
