// How a user's client drives each generation. Kept apart from src/opencode/server, which these tests check.
import type { Generation } from '../../../scripts/support/opencode-install';
import { MODEL } from './home';
import type { ToolCall } from './scripted-model';

export type Api = <Body>(method: string, route: string, body?: object) => Promise<Body>;

export interface Driver {
  /** Returns the new session's id. It is in the workspace unless given a folder. */
  create(title?: string, directory?: string): Promise<string>;
  /** Starts a turn, without waiting for it to end. */
  prompt(id: string, text: string): Promise<void>;
  waitUntilIdle(id: string): Promise<void>;
  /** The call that hands `prompt` to a subagent, for a script. */
  subagentCall(prompt: string): ToolCall;
}

export const HEALTH_ROUTES: Record<Generation, string> = { '1.x': '/global/health', '2.x': '/api/info' };

export const DRIVERS: Record<Generation, (api: Api, workspace: string) => Driver> = {
  '1.x'(api, workspace) {
    const directories = new Map<string, string>();
    const turns = new Map<string, Promise<unknown>>();
    const within = (directory = workspace): string => `?directory=${encodeURIComponent(directory)}`;
    return {
      async create(title, directory = workspace) {
        const { id } = await api<{ id: string }>('POST', `/session${within(directory)}`, { title });
        directories.set(id, directory);
        return id;
      },
      prompt(id, text) {
        // This request lasts as long as the turn. Polling the status could not tell "not yet" from "over".
        const turn = api('POST', `/session/${id}/message${within(directories.get(id))}`, {
          parts: [{ type: 'text', text }],
        });
        // A failure is reported by waitUntilIdle; a turn cut short by stop() is none.
        turn.catch(() => {});
        turns.set(id, turn);
        return Promise.resolve();
      },
      async waitUntilIdle(id) {
        await turns.get(id);
      },
      subagentCall: (prompt) => ({ tool: 'task', input: { subagent_type: 'general', description: 'Help', prompt } }),
    };
  },

  '2.x': (api, workspace) => ({
    async create(title, directory = workspace) {
      const model = { providerID: MODEL.providerID, id: MODEL.modelID };
      const body = { title, location: { directory }, agent: 'build', model };
      return (await api<{ data: { id: string } }>('POST', '/api/session', body)).data.id;
    },
    async prompt(id, text) {
      await api('POST', `/api/session/${id}/prompt`, { text });
    },
    async waitUntilIdle(id) {
      await api('POST', `/api/experimental/session/${id}/wait`);
    },
    subagentCall: (prompt) => ({ tool: 'subagent', input: { agent: 'general', description: 'Help', prompt } }),
  }),
};
