import * as vscode from 'vscode';
import type { Answer } from '../../queries/catalogue';
import type { LineAuthor } from '../../queries/files/blame';
import { formatAge, formatDateTime, oneLine } from '../../shared/format';
import { Refresher } from '../../shared/refresher';
import { registerCommands } from '../commands';
import type { History } from '../history';
import { setting } from '../settings';
import { asMarkdown, commandLink } from '../text';
import { within, withProgress } from '../waiting';

/** Other hovers must not be held up by an index that is still being built. */
const HOVER_PATIENCE_MS = 1500;
const REST_MS = 150;
const TITLE_CHARACTERS = 26;

type Blame = Answer<'blame'>;

function hoverFor({
  sessionId,
  messageId,
  part,
  path,
  title,
  prompt,
  model,
  time,
  otherCheckout,
}: LineAuthor): vscode.MarkdownString {
  const edit = { sessionId, messageId, part, path };
  const facts = [model, `${formatAge(time)} (${formatDateTime(time)})`, otherCheckout && 'another checkout'].filter(
    Boolean,
  );
  const links = [commandLink('Open Turn', 'openSession', edit), commandLink('Open Diff', 'openEditDiff', edit)];
  const blocks = [
    `Written by OpenCode in **${asMarkdown(title, 100)}**`,
    prompt && `> ${asMarkdown(prompt)}`,
    asMarkdown(facts.join(' · ')),
    links.join(' · '),
  ];
  const hover = new vscode.MarkdownString(blocks.filter(Boolean).join('\n\n'));
  hover.isTrusted = { enabledCommands: ['sessionLens.openSession', 'sessionLens.openEditDiff'] };
  return hover;
}

/** Every line gets the margin, so that the code stays aligned. The first of a session's run of lines names it. */
function marginsOf(
  { lines, edits }: Blame,
  lineCount: number,
): Record<'claimed' | 'unclaimed', vscode.DecorationOptions[]> {
  const margins: ReturnType<typeof marginsOf> = { claimed: [], unclaimed: [] };
  let previous: string | undefined;
  for (let index = 0; index < lineCount; index++) {
    const author = edits[lines[index]?.edit ?? -1];
    const range = new vscode.Range(index, 0, index, 0);
    if (!author) margins.unclaimed.push({ range });
    else if (author.sessionId === previous) margins.claimed.push({ range });
    else {
      const contentText =
        `${formatAge(author.time, 'short').padStart(4)} ${oneLine(author.title, TITLE_CHARACTERS)}`.replaceAll(
          ' ',
          '\u00a0',
        );
      margins.claimed.push({ range, renderOptions: { before: { contentText } } });
    }
    if (lines[index]?.text.trim()) previous = author?.sessionId;
  }
  return margins;
}

function marginType(background?: string): vscode.TextEditorDecorationType {
  return vscode.window.createTextEditorDecorationType({
    before: {
      contentText: '\u00a0',
      width: `${TITLE_CHARACTERS + 6}ch`,
      height: '100%',
      margin: '0 2ch -1px 0',
      color: new vscode.ThemeColor('descriptionForeground'),
      backgroundColor: background && new vscode.ThemeColor(background),
    },
  });
}

/** Who wrote each line: on hover, and in a margin that can be switched on for a file. */
export function registerBlame(history: History): vscode.Disposable {
  const types = { claimed: marginType('editorInlayHint.background'), unclaimed: marginType() };
  const annotated = new WeakSet<vscode.TextDocument>();
  let known = new WeakMap<vscode.TextDocument, { version: number; blame: Promise<Blame> }>();

  const blameOf = (document: vscode.TextDocument): Promise<Blame> => {
    const entry = known.get(document);
    if (entry?.version === document.version) return entry.blame;
    const blame = history.ask('blame', { path: document.uri.fsPath, text: document.getText() });
    known.set(document, { version: document.version, blame });
    return blame;
  };

  const margins = new Refresher(async () => {
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      const { version } = document;
      const blame = annotated.has(document) ? await blameOf(document).catch(() => undefined) : undefined;
      if (version !== document.version) continue;
      const options = blame && marginsOf(blame, document.lineCount);
      for (const kind of ['claimed', 'unclaimed'] as const) editor.setDecorations(types[kind], options?.[kind] ?? []);
    }
  }, REST_MS);
  const redraw = (): void => {
    if (vscode.window.visibleTextEditors.some(({ document }) => annotated.has(document))) margins.request();
  };

  const provideHover = async (
    document: vscode.TextDocument,
    { line }: vscode.Position,
  ): Promise<vscode.Hover | undefined> => {
    if (!setting('blame.hover') && !annotated.has(document)) return undefined;
    const blame = await within(HOVER_PATIENCE_MS, blameOf(document)).catch(() => undefined);
    const author = blame?.edits[blame.lines[line]?.edit ?? -1];
    return author && new vscode.Hover(hoverFor(author));
  };

  const toggleBlame = async (): Promise<void> => {
    const document = vscode.window.activeTextEditor?.document;
    if (document?.uri.scheme !== 'file') throw new Error('Open a file to see which sessions wrote its lines.');
    if (!annotated.delete(document)) {
      const { edits } = await withProgress('Reading sessions', () => blameOf(document));
      if (edits.length > 0) annotated.add(document);
      else void vscode.window.showInformationMessage('No recorded edit wrote any of these lines.');
    }
    margins.requestNow();
  };

  return vscode.Disposable.from(
    ...Object.values(types),
    margins,
    registerCommands({ toggleBlame }),
    vscode.languages.registerHoverProvider({ scheme: 'file' }, { provideHover }),
    vscode.window.onDidChangeVisibleTextEditors(redraw),
    vscode.workspace.onDidChangeTextDocument(({ document }) => annotated.has(document) && redraw()),
    history.onDidChange(() => {
      known = new WeakMap();
      redraw();
    }),
  );
}
