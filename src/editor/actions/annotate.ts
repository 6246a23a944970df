import * as vscode from 'vscode';
import { distinct } from '../../shared/collections';
import type { Store } from '../stored/store';
import { asLabel } from '../text';

export async function editTags(store: Store, sessionId: string): Promise<void> {
  const typed = await vscode.window.showInputBox({
    title: 'Tags',
    value: store.annotationOf(sessionId).tags?.join(', '),
    placeHolder: 'Tags, separated by commas',
    prompt: store.tags.length > 0 ? asLabel(`In use: ${store.tags.join(', ')}`) : undefined,
  });
  if (typed === undefined) return;
  const spelledAsBefore = (tag: string): string =>
    store.tags.find((own) => own.toLowerCase() === tag.toLowerCase()) ?? tag;
  const tags = distinct(
    typed.split(/[,，]/).map((tag) => spelledAsBefore(tag.trim().replace(/^#/, '').normalize()) || undefined),
  );
  await store.annotate(sessionId, { tags: tags.length > 0 ? tags : undefined });
}

export async function editNote(store: Store, sessionId: string): Promise<void> {
  const { note } = store.annotationOf(sessionId);
  const typed = await vscode.window.showInputBox({ title: 'Note', value: note, placeHolder: 'A note on this session' });
  if (typed !== undefined) await store.annotate(sessionId, { note: typed.trim() || undefined });
}
