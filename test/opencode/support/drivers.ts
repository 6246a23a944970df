// How a user's client drives each generation. Kept apart from src/opencode/server, which these tests check.
import { expect, vi } from 'vitest';
import type { Generation } from '../../../scripts/support/opencode-install';
import { MODEL } from './home';
import type { ScriptedModel, ToolCall } from './scripted-model';

const MCP_PATIENCE = { timeout: 30_000, interval: 200 };

export type Api = <Body>(method: string, route: string, body?: object) => Promise<Body>;

export interface Driver {
  /** Returns the new session's id. It is in the workspace unless given a folder. */
  create(title?: string, directory?: string): Promise<string>;
  /** Starts a turn, without waiting for it to end. */
  prompt(id: string, text: string): Promise<void>;
  waitUntilIdle(id: string): Promise<void>;
  /** The call that hands `prompt` to a subagent, for a script. */
  subagentCall(prompt: string): ToolCall;
  /** Settles once the model is offered that MCP server's tools. Call it before prompting. */
  waitForMcp(server: string): Promise<void>;
  /** The call to a tool of an MCP server, for a script. */
  mcpCall(server: string, tool: string, input: ToolCall['input']): ToolCall;
}

export const HEALTH_ROUTES: Record<Generation, string> = { '1.x': '/global/health', '2.x': '/api/info' };

export const DRIVERS: Record<Generation, (api: Api, workspace: string, model: ScriptedModel) => Driver> = {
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
      async waitForMcp(server) {
        const status = async (): Promise<unknown> =>
          (await api<Record<string, unknown>>('GET', `/mcp${within()}`))[server];
        await vi.waitFor(async () => expect(await status()).toEqual({ status: 'connected' }), MCP_PATIENCE);
      },
      mcpCall: (server, tool, input) => ({ tool: `${server}_${tool}`, input }),
    };
  },

  '2.x': (api, workspace, model) => ({
    async create(title, directory = workspace) {
      const body = {
        title,
        location: { directory },
        agent: 'build',
        model: { providerID: MODEL.providerID, id: MODEL.modelID },
      };
      return (await api<{ data: { id: string } }>('POST', '/api/session', body)).data.id;
    },
    async prompt(id, text) {
      await api('POST', `/api/session/${id}/prompt`, { text });
    },
    async waitUntilIdle(id) {
      await api('POST', `/api/experimental/session/${id}/wait`);
    },
    subagentCall: (prompt) => ({ tool: 'subagent', input: { agent: 'general', description: 'Help', prompt } }),
    // A turn does not wait for MCP servers, and their tools arrive some time after the status says "connected".
    async waitForMcp(server) {
      const id = await this.create('Waiting for MCP');
      const offered = async (): Promise<string> => {
        await this.prompt(id, 'Ready?');
        await this.waitUntilIdle(id);
        return (model.requests.at(-1)?.messages ?? []).map(({ text }) => text).join();
      };
      const listing = new RegExp(`- tools(\\.|\\[")${server}`);
      await vi.waitFor(async () => expect(await offered()).toMatch(listing), MCP_PATIENCE);
      await api('DELETE', `/api/session/${id}`);
    },
    // 2.x offers MCP tools only to code that the model writes.
    mcpCall: (server, tool, input) => ({
      tool: 'execute',
      input: { code: `return await tools['${server}']['${tool}'](${JSON.stringify(input)})` },
    }),
  }),
};
