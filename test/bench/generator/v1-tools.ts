import * as format from './change-formats';
import type { Call, Session } from './description';

const PREVIEW_LINES = 20;

function completed(tool: string, title: string, input: object, output: string, metadata: object) {
  return { tool, state: { status: 'completed', input, output, metadata: { ...metadata, truncated: false }, title } };
}

/** A call's tool name and state, as 1.19 stores them. */
export function v1Tool(call: Call, session: Session): { tool: string; state: object } {
  const absolute = (file: string) => `${session.project.directory}/${file}`;
  switch (call.kind) {
    case 'command': {
      const { command, output, exit } = call;
      return completed('bash', command, { command }, output, { output, exit });
    }
    case 'read': {
      const { file, lines } = call;
      const path = absolute(file);
      const content = `${format.numbered(lines)}\n\n(End of file - total ${lines.length} lines)`;
      const output = `<path>${path}</path>\n<type>file</type>\n<content>\n${content}\n</content>`;
      const range = { lineStart: 1, lineEnd: lines.length, totalLines: lines.length, truncated: false };
      return completed('read', file, { filePath: path }, output, {
        preview: lines.slice(0, PREVIEW_LINES).join('\n'),
        loaded: [],
        display: { type: 'file', path, text: lines.join('\n'), ...range },
      });
    }
    case 'edit': {
      const filePath = absolute(call.change.file);
      const filediff = { file: filePath, ...format.fileDiff(call.change, filePath) };
      const input = { filePath, ...format.editStrings(call.change) };
      const metadata = { diagnostics: {}, diff: filediff.patch, filediff };
      return completed('edit', call.change.file, input, 'Edit applied successfully.', metadata);
    }
    case 'failed-edit': {
      const input = { filePath: absolute(call.file), oldString: call.oldText, newString: call.newText };
      const error =
        'Could not find oldString in the file. It must match exactly, including whitespace, indentation, and line endings.';
      return { tool: 'edit', state: { status: 'error', input, error } };
    }
    case 'patch': {
      const files = call.changes.map((change) => ({
        filePath: absolute(change.file),
        relativePath: change.file,
        type: change.isNewFile ? 'add' : 'update',
        ...format.fileDiff(change, absolute(change.file)),
      }));
      const output = format.patchToolOutput(call.changes);
      const metadata = { diff: files.map(({ patch }) => `${patch}\n`).join(''), files, diagnostics: {} };
      return completed('apply_patch', output, format.patchToolInput(call.changes), output, metadata);
    }
    case 'write': {
      const { file, added } = call.change;
      const input = { filePath: absolute(file), content: format.fileContent(added) };
      const metadata = { diagnostics: {}, filepath: input.filePath, exists: false };
      return completed('write', file, input, 'Wrote file successfully.', metadata);
    }
    case 'subagent': {
      const { sessionId, description, prompt, result } = call;
      const output = `<task id="${sessionId}" state="completed">\n<task_result>\n${result}\n</task_result>\n</task>`;
      const model = { modelID: session.model.id, providerID: session.model.providerId };
      const metadata = { parentSessionId: session.id, sessionId, model };
      return completed('task', description, { subagent_type: 'general', description, prompt }, output, metadata);
    }
    case 'same-in-both-layouts':
      return completed(call.tool, '', call.input, call.output, call.metadata);
  }
}
