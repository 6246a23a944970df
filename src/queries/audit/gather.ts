import { leaves } from '../../opencode/json-values';
import type { Session } from '../../opencode/model';
import { readSetup } from '../../opencode/setup/setup';
import type { AuditReport } from '../../shared/audit-report';
import { groupBy } from '../../shared/collections';
import { MASK } from '../../shared/labels';
import type { Context } from '../context';
import { findSecrets, maskEach } from '../export/secrets';
import type { AuditedSessions, Marked } from './audit-sessions';
import { ExaminedFiles } from './examined-files';

const BATCH_SESSIONS = 50;

type Use = AuditReport['versions'][number];

async function auditTranscripts(
  context: Context,
  sessions: Session[],
  origins: Map<string, string>,
): Promise<AuditedSessions[]> {
  const { services, signal } = context;
  const batches: Promise<AuditedSessions>[] = [];
  let done = 0;
  for (let start = 0; start < sessions.length; start += BATCH_SESSIONS) {
    const job = { sessions: sessions.slice(start, start + BATCH_SESSIONS), origins };
    batches.push(
      services.tasks.run('auditSessions', job, { urgent: true, signal }).then((result) => {
        context.skip(result.skipped);
        for (const failure of result.failures) context.warn(failure);
        context.report({ activity: 'scanning', done: (done += job.sessions.length), total: sessions.length });
        return result;
      }),
    );
  }
  return Promise.all(batches);
}

/** Oldest first, without what forks copied from sessions that still exist. */
async function countedOnce<Item extends { sessionId: string; time: number }>(
  context: Context,
  marked: Marked<Item>[],
): Promise<Item[]> {
  const own = marked.some(([, mark]) => mark)
    ? await context.useIndex('usage', (view) =>
        marked.filter(([{ sessionId }, mark]) => !view.isDuplicate(mark, context.session(sessionId))),
      )
    : marked;
  return own.map(([item]) => item).sort((a, b) => a.time - b.time);
}

function useOf(name: string, sessionIds: string[], times: number[]): Use {
  const [firstAt = 0, lastAt = 0] = [Math.min, Math.max].map((pick) => times.reduce((a, b) => pick(a, b)));
  return { name, sessions: new Set(sessionIds).size, firstAt, lastAt };
}

function useBy(name: string, sessions: Session[]): Use {
  return useOf(
    name,
    sessions.map(({ id }) => id),
    sessions.flatMap(({ createdAt, updatedAt }) => [createdAt, updatedAt]),
  );
}

export async function gatherReport(context: Context, sessions: Session[]): Promise<AuditReport> {
  const { listing, services } = context;
  const createdAt = Date.now();
  const examined = new ExaminedFiles(context);
  await examined.noteSources();
  const {
    secrets: knownSecrets,
    origins,
    failures,
    files,
    hasConfig,
    ...setup
  } = await readSetup(services.history.places, listing);
  await examined.note(files);
  for (const failure of failures) context.warn(failure);
  if (!hasConfig)
    context.warn('No opencode.json was found with this history. It is usually in .config/opencode in the home folder.');

  const audited = await auditTranscripts(context, sessions, origins);
  const requests = await countedOnce(
    context,
    audited.flatMap(({ requests }) => requests),
  );
  const described = {
    ...setup,
    projects: [...groupBy(sessions, ({ root, directory }) => root ?? directory)].map(([directory, own]) => ({
      ...useBy(listing.projectName(own[0] as Session), own),
      directory,
    })),
    versions: [...groupBy(sessions, ({ version }) => version || 'unknown')].map(([name, own]) => useBy(name, own)),
    models: [...groupBy(requests, ({ name }) => name)].map(([name, own]) => ({
      ...useOf(
        name,
        own.map(({ sessionId }) => sessionId),
        own.map(({ time }) => time),
      ),
      requests: own.length,
    })),
    // 1.x can share a session after 2.x has copied it.
    shares: sessions.flatMap(({ id, copies }) => {
      const url = copies.find(({ shareUrl }) => shareUrl)?.shareUrl;
      return url ? { sessionId: id, url } : [];
    }),
    titles: Object.fromEntries(sessions.map(({ id, title }) => [id, title])),
  };
  const timeline = await countedOnce(
    context,
    audited.flatMap(({ events }) => events),
  );
  // The patterns would take a mask for a password.
  const unscanned = leaves([setup, described.shares]).map((text) => text.replaceAll(MASK, '$'));
  const all = [...knownSecrets, ...audited.flatMap(({ secrets }) => secrets), ...(await findSecrets(unscanned)).keys()];
  const { masked } = maskEach({ described, texts: timeline.map(({ text }) => text) }, all, knownSecrets);
  return {
    createdAt,
    sources: listing.located.sources,
    ...masked.described,
    secrets: await countedOnce(
      context,
      audited.flatMap(({ findings }) => findings),
    ),
    timeline: timeline.map((event, index) => ({ ...event, text: masked.texts[index] ?? '' })),
    files: await examined.hash(),
  };
}
