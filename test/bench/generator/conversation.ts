import { inventAction, type Setting } from './actions';
import { type Action, changesOf, type Session, type Step, type Turn } from './description';
import { newCallId, newId } from './ids';
import * as shapes from './shapes';
import { capitalized } from './text';
import { inventUsage } from './usage';

/** Plays out sessions one after another on one clock. */
export class Conversation {
  /** In order of creation, so a parent comes before its subagents. */
  readonly sessions: Session[] = [];
  readonly #setting: Setting;
  #now: number;
  #snapshot: string;

  constructor(setting: Setting, startsAt: number) {
    this.#setting = setting;
    this.#now = startsAt;
    this.#snapshot = setting.random.hex(40);
  }

  /** `subagents` holds the number of messages of each. */
  start(messages: number, subagents: number[]): Session {
    const { random } = this.#setting;
    const session = this.#open({ agent: random.chance(0.9) ? 'build' : 'plan' });
    this.#talk(session, messages, [...subagents]);
    if (random.chance(0.05)) session.archivedAt = this.#now;
    return session;
  }

  fork(source: Session, messages: number): void {
    const { random } = this.#setting;
    const copied = source.turns.slice(0, random.between(1, source.turns.length));
    const forkedFrom = { sessionId: source.id, messageId: copied.at(-1)!.steps.at(-1)!.id };
    const session = this.#open({ forkedFrom, title: `${source.title} (fork #1)`, agent: source.agent });
    let copies = 0;
    const copyId = () => newId(random, 'msg', session.createdAt, ++copies);
    session.turns = copied.map((turn) => ({
      ...turn,
      id: copyId(),
      steps: turn.steps.map((step) => ({ ...step, id: copyId() })),
      inherited: true,
    }));
    this.#talk(session, messages, []);
  }

  #open(fields: Partial<Session> & { agent: string }): Session {
    const { random, text, checkout, model } = this.#setting;
    const createdAt = this.#wait(random.between(20, 900));
    const session = {
      id: newId(random, 'ses', createdAt),
      project: checkout.project,
      title: capitalized(text.words(random.between(3, 8))),
      slug: `${text.noun()}-${text.noun()}`,
      model,
      createdAt,
      updatedAt: createdAt,
      turns: [],
      ...fields,
    };
    this.sessions.push(session);
    return session;
  }

  #talk(session: Session, messages: number, subagents: number[]): void {
    const { random } = this.#setting;
    for (let left = messages; left > 0;) {
      const fewest = subagents.length > 0 ? 2 : 1; // a turn's last step calls no tool
      const wanted = session.parentId ? left : Math.max(fewest, random.sample(shapes.STEPS_PER_PROMPT));
      const leavesRoomForTurn = left - (1 + wanted) >= 2;
      const steps = leavesRoomForTurn ? wanted : left - 1;
      if (left < messages) this.#wait(random.sample(shapes.PAUSE_SECONDS) * 1000);
      session.turns.push(this.#turn(session, steps, subagents));
      left -= 1 + steps;
    }
    session.updatedAt = this.#now;
  }

  #turn(session: Session, stepCount: number, subagents: number[]): Turn {
    const { random, text } = this.#setting;
    const createdAt = this.#wait(random.between(20, 200));
    const id = newId(random, 'msg', createdAt);
    const prompt = text.prose(random.sample(shapes.PROMPT_BYTES));
    const steps: Step[] = [];
    while (steps.length < stepCount - 1) steps.push(this.#step(session, subagents.splice(0), false));
    steps.push(this.#step(session, [], true));
    return { id, createdAt, prompt, steps, inherited: false };
  }

  #step(session: Session, subagents: number[], endsTurn: boolean): Step {
    const { random, text, model } = this.#setting;
    const createdAt = this.#wait(random.between(5, 50));
    const reasoning = random.chance(0.75) ? text.prose(random.sample(shapes.REASONING_BYTES)) : undefined;
    const reply = endsTurn || random.chance(0.22) ? text.prose(random.sample(shapes.REPLY_BYTES)) : undefined;
    const actions = subagents.map((messages) => this.#delegate(session, messages));
    const callCount = endsTurn ? 0 : random.sample(shapes.CALLS_PER_STEP);
    while (actions.length < callCount) actions.push(inventAction(this.#setting));
    const isInterrupted = endsTurn && random.chance(0.04);

    const step: Step = {
      id: newId(random, 'msg', createdAt),
      createdAt,
      completedAt: this.#wait(random.sample(shapes.STEP_SECONDS) * 1000),
      reasoning,
      reply,
      calls: actions.map((action) => ({ ...action, id: newCallId(random) })),
      snapshots: { start: this.#snapshot, end: this.#snapshot },
      usage: isInterrupted ? undefined : inventUsage(random, model, reasoning),
    };
    if (changesOf(step).length > 0) step.snapshots.end = this.#snapshot = random.hex(40);
    return step;
  }

  #delegate(parent: Session, messages: number): Action {
    const child = this.#open({ parentId: parent.id, agent: 'general' });
    this.#talk(child, messages, []);
    const { prompt, steps } = child.turns[0]!;
    return { kind: 'subagent', sessionId: child.id, description: child.title, prompt, result: steps.at(-1)!.reply! };
  }

  #wait(milliseconds: number): number {
    return (this.#now += milliseconds);
  }
}
