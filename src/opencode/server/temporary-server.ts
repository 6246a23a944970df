import { randomUUID } from 'node:crypto';
import { whileRunning } from './child-process';
import { freePort } from './free-port';
import { type Server, USER_NAME } from './http';

/** Runs a private server on that database for as long as `use` takes. */
export async function withTemporaryServer<Result>(
  program: string,
  database: string,
  use: (server: Server) => Promise<Result>,
): Promise<Result> {
  const [port, password] = [await freePort(), randomUUID()];
  const args = ['serve', '--hostname', '127.0.0.1', '--port', String(port)];
  const env = {
    OPENCODE_DB: database,
    OPENCODE_SERVER_USERNAME: USER_NAME,
    OPENCODE_SERVER_PASSWORD: password,
    // 2.x prefers this one, should the user have set it.
    OPENCODE_PASSWORD: password,
    // A request loads the session's folder, whose plugins and MCP servers have no reason to run.
    OPENCODE_DISABLE_PROJECT_CONFIG: '1',
    OPENCODE_PURE: '1',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
  };
  return whileRunning({ program, args, env }, /listening on http/, () =>
    use({ url: `http://127.0.0.1:${port}`, password }),
  );
}
