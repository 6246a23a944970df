import { describeError } from '../errors';
import { fields, parseJson, text } from '../json-values';

export const USER_NAME = 'opencode';

export interface Server {
  /** Without a trailing slash. */
  url: string;
  password?: string;
}

export interface Request {
  method?: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  route: string;
  body?: object;
  timeoutMs: number;
}

export class NoAnswerError extends Error {}

export class PasswordRefusedError extends Error {}

export class RequestRefusedError extends Error {
  constructor(
    readonly status: number,
    reason: string,
  ) {
    super(`OpenCode refused: ${reason}`);
  }
}

/** The answer's JSON. Undefined when it has none, as when an unknown route gives the web app's page. */
export async function send(server: Server, request: Request): Promise<unknown> {
  const { status, body } = await exchange(server, request);
  if (status === 401) {
    const problem = server.password ? 'refused the password' : 'needs a password';
    throw new PasswordRefusedError(`The OpenCode server at ${server.url} ${problem}.`);
  }
  if (status < 300) return body;
  const reason = text(fields(body).message) ?? text(fields(fields(body).data).message);
  throw new RequestRefusedError(status, reason ?? `HTTP status ${status}`);
}

async function exchange(
  { url, password }: Server,
  { method, route, body, timeoutMs }: Request,
): Promise<{ status: number; body: unknown }> {
  const credentials = Buffer.from(`${USER_NAME}:${password}`).toString('base64');
  try {
    const response = await fetch(url + route, {
      method,
      headers: {
        ...(body && { 'content-type': 'application/json' }),
        ...(password && { authorization: `Basic ${credentials}` }),
      },
      body: JSON.stringify(body),
      redirect: 'error',
      signal: AbortSignal.timeout(timeoutMs),
    });
    return { status: response.status, body: parseJson(await response.text()) };
  } catch (error) {
    const reason = describeError((error as Error).cause ?? error);
    throw new NoAnswerError(`The OpenCode server at ${url} did not answer: ${reason}.`, { cause: error });
  }
}
