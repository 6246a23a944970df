import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export interface ToolCall {
  tool: string;
  input: Record<string, unknown>;
}

/** One response of the model. */
export interface Step {
  text?: string;
  calls?: ToolCall[];
  /** Keeps the response open, after its text, until released. */
  hold?: Hold;
}

export interface ModelRequest {
  messages: { role: string; text: string }[];
  /** The names of the tools on offer. None for a title or a summary. */
  tools: string[];
}

interface ChatRequest {
  messages: { role: string; content: string | { text?: string }[] | null }[];
  tools?: { function: { name: string } }[];
}

export class Hold {
  arrive!: () => void;
  release!: () => void;
  /** Settles when OpenCode has asked for the held step. */
  readonly reached = new Promise<void>((resolve) => (this.arrive = resolve));
  readonly released = new Promise<void>((resolve) => (this.release = resolve));
}

/** An OpenAI-compatible chat endpoint on loopback. It answers "Done." wherever it has no script. */
export class ScriptedModel {
  /** Everything that OpenCode has sent, oldest first. */
  readonly requests: ModelRequest[] = [];
  readonly #scripts = new Map<string, Step[]>();
  readonly #server = createServer((request, response) => {
    this.#answer(request, response).catch((error: Error) => response.destroy(error));
  });

  static async start(): Promise<ScriptedModel> {
    const model = new ScriptedModel();
    await once(model.#server.listen(0, '127.0.0.1'), 'listening');
    return model;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`;
  }

  /** Sets the responses, in order, to a user message that contains `prompt`. */
  script(prompt: string, steps: Step[]): void {
    this.#scripts.set(prompt, steps);
  }

  stop(): void {
    this.#server.close().closeAllConnections();
  }

  async #answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    if (incoming.url !== '/v1/chat/completions') return void response.writeHead(404).end();
    const request = simplify((await json(incoming)) as ChatRequest);
    const id = this.requests.push(request);
    const { text, calls, hold } = this.#stepFor(request);
    const send = (chunk: object): boolean =>
      response.write(`data: ${JSON.stringify({ id: `chat_${id}`, object: 'chat.completion.chunk', ...chunk })}\n\n`);

    response.writeHead(200, { 'content-type': 'text/event-stream' });
    send({ choices: [{ index: 0, delta: { role: 'assistant', content: text } }] });
    hold?.arrive();
    await hold?.released;
    const toolCalls = calls?.map(({ tool, input }, index) => ({
      index,
      id: `call_${id}_${index}`,
      type: 'function',
      function: { name: tool, arguments: JSON.stringify(input) },
    }));
    send({ choices: [{ index: 0, delta: { tool_calls: toolCalls }, finish_reason: calls ? 'tool_calls' : 'stop' }] });
    send({ choices: [], usage: { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1100 } });
    response.end('data: [DONE]\n\n');
  }

  #stepFor({ messages, tools }: ModelRequest): Step {
    if (tools.length === 0) return { text: 'Scripted title' };
    // OpenCode adds user messages of its own, so the prompt is not always the last one.
    let answered = 0;
    for (const { role, text } of messages.toReversed()) {
      if (role === 'assistant') answered++;
      const steps = role === 'user' && [...this.#scripts].findLast(([prompt]) => text.includes(prompt))?.[1];
      if (steps) return steps[answered] ?? { text: 'Done.' };
    }
    return { text: 'Done.' };
  }
}

function simplify({ messages, tools = [] }: ChatRequest): ModelRequest {
  return {
    messages: messages.map(({ role, content }) => ({
      role,
      text: Array.isArray(content) ? content.map(({ text = '' }) => text).join('\n') : (content ?? ''),
    })),
    tools: tools.map((tool) => tool.function.name),
  };
}
