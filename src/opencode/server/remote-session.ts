import { type Fields, fields, text } from '../json-values';
import { type Request, RequestRefusedError, send, type Server } from './http';
import { queryFor } from './running-servers';
import type { Generation, Target } from './target';

/** Forking or deleting a long session takes a while. */
const TIMEOUT_MS = 120_000;

/** One session, through the HTTP API of either generation. */
export class RemoteSession {
  constructor(
    private readonly server: Server,
    private readonly generation: Generation,
    private readonly target: Target,
  ) {}

  async exists(): Promise<boolean> {
    try {
      return (await this.#send('GET')).id === this.target.id;
    } catch (error) {
      if (error instanceof RequestRefusedError && error.status === 404) return false;
      throw error;
    }
  }

  async rename(title: string): Promise<void> {
    await this.#send('PATCH', { title });
    if ((await this.#send('GET')).title !== title) throw lacks('rename');
  }

  async setArchived(archived: boolean): Promise<void> {
    // 1.x cannot clear the time and ignores null, but its app takes zero to mean not archived.
    await this.#send(
      'PATCH',
      this.generation === '2.x' ? { archived } : { time: { archived: archived ? Date.now() : 0 } },
    );
    // A release that does not know a field ignores it, and reports success.
    const { time } = await this.#send('GET');
    if (Boolean(fields(time).archived) !== archived) throw lacks(archived ? 'archive' : 'unarchive');
  }

  async fork(): Promise<string> {
    const id = text((await this.#send('POST', {}, '/fork')).id);
    if (!id) throw lacks('fork');
    return id;
  }

  /** Its subagents go with it. */
  async delete(): Promise<void> {
    await this.#send('DELETE');
    if (await this.exists()) throw new Error('OpenCode did not delete the session. Its log may say why.');
  }

  async #send(method: Request['method'], body?: object, action = ''): Promise<Fields> {
    const path = `/session/${encodeURIComponent(this.target.id)}${action}`;
    const route = this.generation === '2.x' ? `/api${path}` : `${path}?${queryFor(this.target.directory)}`;
    const answer = fields(await send(this.server, { method, route, body, timeoutMs: TIMEOUT_MS }));
    return this.generation === '2.x' ? fields(answer.data) : answer;
  }
}

function lacks(action: string): Error {
  return new Error(`This release of OpenCode cannot ${action} a session. A newer one may.`);
}
