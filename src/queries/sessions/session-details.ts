import * as z from 'zod';
import { locate } from '../../opencode/locations';
import { layoutSchema } from '../../opencode/model';
import { defineQuery } from '../query';
import { sessionIdField } from '../scope';
import { sessionRow, sessionRowSchema } from './session-row';

export const sessionDetails = defineQuery({
  description: 'What acting on a session needs: where it is stored, and the subagents that go with it',
  input: z.object({ sessionId: sessionIdField }),
  output: z.object({
    session: sessionRowSchema,
    subagents: z.array(sessionRowSchema),
    copies: z
      .array(z.object({ source: z.string(), layout: layoutSchema }))
      .describe("Those in the user's own OpenCode data"),
  }),

  run({ sessionId }, context) {
    const { listing } = context;
    const session = context.session(sessionId);
    const own = locate({ folders: [], discover: true }).sources;
    return {
      session: sessionRow(session, listing),
      subagents: listing.descendants(session).map((child) => sessionRow(child, listing)),
      copies: session.copies
        .filter(({ source }) => own.includes(source))
        .map(({ source, layout }) => ({ source, layout })),
    };
  },
});
