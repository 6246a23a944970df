import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

export const CLI = join(import.meta.dirname, '../../dist/cli.js');

/** Starts the built server, and connects the SDK's client to it. */
export async function connect(args: string[], { cwd, env }: { cwd?: string; env?: Record<string, string> } = {}) {
  const transport = new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp', ...args], cwd, env });
  const client = new Client({ name: 'test', version: '1' });
  const errors: Error[] = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(transport);
  // From here on the client checks every answer against its tool's output schema.
  const { tools } = await client.listTools();
  const callTool = (name: string, input = {}, options = {}) => client.callTool({ name, arguments: input }, options);
  return {
    tools,
    /** Includes any progress or answer that came for a call that was over. */
    errors,
    callTool,
    pid: transport.pid!,
    close: () => client.close(),
    /** The answer, or a rejection with the text of a tool error. */
    async call(name: string, input = {}, options = {}) {
      const { isError, content, structuredContent } = await callTool(name, input, options);
      if (isError) throw new Error(content[0].text);
      return structuredContent;
    },
  };
}

export type Connection = Awaited<ReturnType<typeof connect>>;
