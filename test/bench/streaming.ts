import { setTimeout } from 'node:timers/promises';
import { ScriptedHistory } from '../support/scripted-history';
import { Random } from './generator/random';
import { Text } from './generator/text';
import type { Subject } from './measurement';

const WRITE_MS = 250;
const WRITES_PER_STEP = 16;

/** An agent at work in a generated database. Its sessions are removed again when it is closed. */
export class Agent {
  readonly #history: ScriptedHistory;
  readonly #text = new Text(new Random(1));
  readonly #directory = `/home/dev/live-${Date.now()}`;
  readonly #sessions = [];

  constructor({ dataDir, layout }: Subject) {
    this.#history = new ScriptedHistory(dataDir, layout as never);
  }

  /** The title is also the prompt. */
  start(title: string) {
    this.#history.now = Date.now();
    const session = this.#history.session({ title, directory: this.#directory }, title, { reply: 'Looking.' });
    this.#sessions.push(session);
    return session;
  }

  /** Lengthens a reply of the newest session four times a second, and starts a new turn every four seconds. */
  async stream(durationMs: number): Promise<void> {
    const session = this.#sessions.at(-1)!;
    for (let write = 1; write * WRITE_MS <= durationMs; write++) {
      await setTimeout(WRITE_MS);
      this.#history.now = Date.now();
      if (write % WRITES_PER_STEP === 0) this.#history.say(session, 'Go on', { reply: 'Looking.' });
      session.turns.at(-1).steps[0].reply += ` ${this.#text.prose(60)}`;
      this.#history.save(session);
    }
  }

  close(): void {
    for (const session of this.#sessions) this.#history.remove(session);
    this.#history.close();
  }
}
