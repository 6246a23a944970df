import * as vscode from 'vscode';
import { formatBytes, formatTokens, plural } from '../../shared/format';
import type { SessionLink } from '../../shared/links';
import type { History } from '../history';
import { askWhereToSave, saveAndTell } from '../save-file';
import { asLabel } from '../text';
import { withProgress } from '../waiting';

const CHARACTERS_PER_TOKEN = 4;
const FORMATS = [
  { label: 'Markdown', format: 'markdown', extension: 'md' },
  { label: 'HTML', format: 'html', extension: 'html' },
  { label: 'JSON', format: 'json', extension: 'json' },
] as const;
const SOME_TURNS = { label: 'Markdown Draft of Chosen Turns...' };

function maskingRemark(count: number): string {
  return count > 0 ? ` Masked ${plural(count, 'likely secret')}.` : '';
}

async function openDraft(content: string): Promise<void> {
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content, language: 'markdown' }));
}

async function draftOfTurns(history: History, { sessionId, file }: SessionLink, subagents: boolean): Promise<void> {
  const summary = await history.ask('session-summary', { sessionId }, { file });
  const items = summary.turns.map(({ prompt, account }, index) => ({
    label: asLabel(`${index + 1}. ${prompt}`),
    detail: asLabel(account),
    number: index + 1,
  }));
  const chosen = await vscode.window.showQuickPick(items, { canPickMany: true, placeHolder: 'Choose the turns' });
  if (!chosen?.length) return;
  const question = { sessionId, subagents, turns: chosen.map(({ number }) => number).join() };
  const { content, secretsMasked } = await withProgress('Exporting the turns', (signal) =>
    history.ask('export', question, { file, signal }),
  );
  await openDraft(content);
  void vscode.window.showInformationMessage(
    `The draft is ${formatBytes(Buffer.byteLength(content))}.${maskingRemark(secretsMasked)}`,
  );
}

export async function exportSession(history: History, { sessionId, file }: SessionLink): Promise<void> {
  const { session, subagents } = await history.ask('session-details', { sessionId }, { file });
  const variants =
    subagents.length > 0
      ? [
          { description: `with ${plural(subagents.length, 'subagent')}`, subagents: true },
          { description: 'without subagents', subagents: false },
        ]
      : [{ subagents: true }];
  const items = variants.flatMap((variant) => [...FORMATS, SOME_TURNS].map((format) => ({ ...format, ...variant })));
  const choice = await vscode.window.showQuickPick(items, {
    placeHolder: 'Choose a format. Likely secrets are masked',
  });
  if (!choice) return;
  if (!('format' in choice)) return draftOfTurns(history, { sessionId, file }, choice.subagents);
  const destination = await askWhereToSave(session.title, choice.extension);
  if (!destination) return;
  const question = { sessionId, format: choice.format, subagents: choice.subagents };
  const { content, secretsMasked } = await withProgress('Exporting the session', (signal) =>
    history.ask('export', question, { file, signal }),
  );
  await saveAndTell(destination, content, maskingRemark(secretsMasked));
}

export async function copyContext(history: History, { sessionId, file }: SessionLink): Promise<void> {
  const { content, secretsMasked } = await withProgress('Shortening the transcript', (signal) =>
    history.ask('session-context', { sessionId }, { file, signal }),
  );
  await vscode.env.clipboard.writeText(content);
  const size = `${formatBytes(Buffer.byteLength(content))}, about ${formatTokens(Math.ceil(content.length / CHARACTERS_PER_TOKEN))} tokens`;
  void vscode.window
    .showInformationMessage(`Copied ${size}.${maskingRemark(secretsMasked)}`, 'Preview')
    .then((choice) => choice && openDraft(content));
}
