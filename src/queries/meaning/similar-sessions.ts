import * as z from 'zod';
import { meanOf, similarity, type Vector } from '../../cache/meaning/vectors';
import type { Session } from '../../opencode/model';
import { entryOf } from '../../shared/collections';
import { defineQuery, InputError } from '../query';
import { inProject, limited, limitField, projectField, sessionIdField } from '../scope';
import { hitSchema } from '../search/hits';
import { type Embedded, embeddedIn, hitsOf, type Match } from './embedded';
import { IS_OFF } from './switch';

/** Any two sessions about programming have something in common. */
const MIN_SIMILARITY = 0.4;

function subjectOf(passages: Embedded[]): Vector {
  return meanOf(passages.map(({ vector }) => vector));
}

/** What was said shows the likeness better than a title, which is shown anyway. */
function closestOf(passages: Embedded[], subject: Vector): Embedded {
  const closeness = ({ kind, vector }: Embedded): number => (kind === 'title' ? -1 : similarity(vector, subject));
  return passages.reduce((best, passage) => (closeness(passage) > closeness(best) ? passage : best));
}

export const similarSessions = defineQuery({
  description: 'Finds the sessions closest in meaning to one session; needs enable-semantic',
  argument: 'sessionId',
  examples: ['ses_123 --limit 5'],
  input: z.object({ sessionId: sessionIdField, project: projectField, limit: limitField(10) }),
  output: z.object({ hits: z.array(hitSchema).describe('One for each session, the most alike first') }),

  async run({ sessionId, project, limit }, context) {
    const own = context.session(sessionId);
    if (!context.services.cache.model.exists) throw new InputError(IS_OFF);
    const isInProject = await inProject(context, project);
    const isOther = (session: Session): boolean =>
      isInProject(session) && session.parentId !== own.id && session.id !== own.parentId;

    const matches = await context.useIndex('meaning', (view): Match[] => {
      const ownPassages: Embedded[] = [];
      const others = new Map<Session, Embedded[]>();
      for (const [session, passage] of embeddedIn(view)) {
        if (session.id === own.id) ownPassages.push(passage);
        else if (!view.isDuplicate(passage.copyMark, session)) entryOf(others, session, () => []).push(passage);
      }
      if (ownPassages.length === 0) context.warn('This session has no title, prompt or answer to compare yet.');
      const subject = subjectOf(ownPassages);
      const alike = [...others]
        .filter(([session]) => isOther(session))
        .map(([session, passages]) => ({ session, passages, similarity: similarity(subjectOf(passages), subject) }))
        .filter((match) => match.similarity >= MIN_SIMILARITY)
        .sort((a, b) => b.similarity - a.similarity);
      return limited(alike, limit).map(({ passages, ...match }) => ({
        ...match,
        passage: closestOf(passages, subject),
      }));
    });
    return { hits: (await hitsOf(context, matches)).map(({ hit }) => hit) };
  },
});
