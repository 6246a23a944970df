import * as vscode from 'vscode';
import { SCHEMA } from '../../queries/sql/views';
import { fillIn, READY_QUERIES, type ReadyQuery } from '../../shared/ready-queries';
import { splitStatements, statementAt } from '../../shared/sql-text';
import { commandFor, registerCommands } from '../commands';

const OUR_SCHEMA = /\bopencode\s*\./i;
const INTRODUCTION = [
  'SQL over your OpenCode history, in the SQLite dialect. Times are epoch milliseconds.',
  '"Session Lens: Run SQL on History" runs the selection, or the statement at the cursor.',
  '',
  ...Object.entries(SCHEMA).map(([view, columns]) => `opencode.${view}: ${columns.join(', ')}`),
  "json_as_text(data, 'type') gives a field of a JSON value.",
]
  .map((line) => `-- ${line}`.trim())
  .join('\n');

function isConsole({ document }: vscode.TextEditor): boolean {
  return document.isUntitled && document.getText().startsWith(INTRODUCTION.slice(0, 30));
}

/** Adds to a console that is on show, or opens one. A file of the user's is never written to. */
async function addToConsole(title: string, statement: string): Promise<void> {
  const addition = `\n-- ${title}\n${statement};\n`;
  let editor = vscode.window.visibleTextEditors.find(isConsole);
  if (editor) {
    editor = await vscode.window.showTextDocument(editor.document, editor.viewColumn);
    const end = new vscode.Position(editor.document.lineCount, 0);
    await editor.edit((edit) => edit.insert(end, addition));
  } else {
    const content = `${INTRODUCTION}\n${addition}`;
    editor = await vscode.window.showTextDocument(
      await vscode.workspace.openTextDocument({ language: 'sql', content }),
    );
  }
  const { end } = editor.document.lineAt(editor.document.lineCount - 2).range;
  editor.selection = new vscode.Selection(end, end);
  editor.revealRange(editor.selection);
}

async function chooseReadyQuery(): Promise<{ title: string; statement: string } | undefined> {
  const items = READY_QUERIES.map((query) => ({ label: query.title, query }));
  const { query } = (await vscode.window.showQuickPick(items, { placeHolder: 'Choose a query to run and edit' })) ?? {};
  if (!query?.asksFor) return query;
  const answer = await vscode.window.showInputBox({ title: query.title, prompt: query.asksFor });
  return answer === undefined ? undefined : { title: query.title, statement: fillIn(query, answer) };
}

function statementInEditor(): string {
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw new Error('Put the cursor in a SQL statement first, or run "Open SQL Console".');
  const { document, selection } = editor;
  if (!selection.isEmpty) return document.getText(selection);
  return statementAt(document.getText(), document.offsetAt(selection.active)) ?? '';
}

/** Only on statements that name our schema, so that the user's other SQL stays as it is. */
function provideCodeLenses(document: vscode.TextDocument): vscode.CodeLens[] {
  const script = document.getText();
  return (OUR_SCHEMA.test(script) ? splitStatements(script) : [])
    .filter(({ text }) => OUR_SCHEMA.test(text))
    .map(({ text, start }) => {
      const command = { ...commandFor('runSql', text), title: 'Run on OpenCode History' };
      return new vscode.CodeLens(document.lineAt(document.positionAt(start)).range, command);
    });
}

export function registerSqlConsole(run: (statement: string) => Promise<void>): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.languages.registerCodeLensProvider({ language: 'sql' }, { provideCodeLenses }),
    registerCommands({
      openSqlConsole() {
        const { title, statement } = READY_QUERIES[0] as ReadyQuery;
        return addToConsole(title, statement);
      },
      async runReadyQuery() {
        const query = await chooseReadyQuery();
        if (!query) return;
        await addToConsole(query.title, query.statement);
        await run(query.statement);
      },
      // A menu passes the document's address.
      runSql: (given?: unknown) => run(typeof given === 'string' ? given : statementInEditor()),
    }),
  );
}
