import * as z from 'zod';
import { isPrompt, spokenText } from '../../opencode/content';
import type { Entry } from '../../opencode/layouts/entry';
import type { Session } from '../../opencode/model';
import { clip } from '../../shared/format';
import type { Context } from '../context';
import { defineQuery } from '../query';

const PROMPT_CHARACTERS = 400;
/** OpenCode also speaks in the user's role, so the nearest such message may not be the prompt. */
const USER_MESSAGES_TRIED = 4;

export interface Prompt {
  messageId: string;
  text: string;
}

/** The prompt that led to each of these messages. */
export async function promptsBehind(
  context: Context,
  places: { session: Session; messageId: string }[],
): Promise<(Prompt | undefined)[]> {
  const lists = await context.services.history.entries(
    places.map(({ session }) => session),
    context.listing,
  );
  const earlier = places.map(({ messageId }, index): Entry[] => {
    const entries = lists[index] ?? [];
    return entries
      .slice(0, entries.findIndex(({ head }) => head.id === messageId) + 1)
      .filter(({ head }) => head.role === 'user');
  });
  const prompts: (Prompt | undefined)[] = places.map(() => undefined);
  for (let back = 1; back <= USER_MESSAGES_TRIED; back++) {
    const tried = earlier.map((entries, index) => (prompts[index] ? undefined : entries.at(-back)));
    const messages = await context.load([...new Set(tried)].filter((entry) => entry !== undefined));
    const byId = new Map(messages.filter(isPrompt).map((message) => [message.id, message]));
    tried.forEach((entry, index) => {
      const message = entry && byId.get(entry.head.id);
      if (message) prompts[index] = { messageId: message.id, text: clip(spokenText(message), PROMPT_CHARACTERS) };
    });
  }
  return prompts;
}

export const editOrigins = defineQuery({
  description: 'The prompt and model behind some messages of one session',
  input: z.object({ sessionId: z.string(), messageIds: z.array(z.string()) }),
  output: z.object({ origins: z.array(z.object({ prompt: z.string().optional(), model: z.string().optional() })) }),

  async run({ sessionId, messageIds }, context) {
    const places = messageIds.map((messageId) => ({ session: context.session(sessionId), messageId }));
    const [messages, prompts] = [await context.lookUp(places), await promptsBehind(context, places)];
    return { origins: places.map((_, index) => ({ prompt: prompts[index]?.text, model: messages[index]?.model })) };
  },
});
