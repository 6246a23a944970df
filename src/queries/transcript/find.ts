import * as z from 'zod';
import { passagesOf } from '../../opencode/content';
import { exactPattern } from '../../shared/matching';
import { defineQuery } from '../query';
import { sessionIdField } from '../scope';

export const findInSession = defineQuery({
  description: 'The parts of one session that contain a text, in any case',
  input: z.object({ sessionId: sessionIdField, text: z.string().min(1).max(2000) }),
  output: z.object({ matches: z.array(z.object({ messageId: z.string(), part: z.number() })) }),

  async run({ sessionId, text }, context) {
    const { source, flags } = exactPattern(text, 'i');
    const pattern = new RegExp(source, flags);
    const messages = await context.messages(context.session(sessionId));
    return {
      matches: messages.flatMap((message) =>
        passagesOf(message)
          .filter((passage) => pattern.test(passage.text))
          .map(({ part }) => ({ messageId: message.id, part })),
      ),
    };
  },
});
