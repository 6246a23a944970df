import type { FilePart, Message, Part } from '../../opencode/model';
import { TITLE_LENGTH } from '../../opencode/tools/tool-call';

/** The last word, or a quoted value that was left open. */
const CUT_END = /(?:[=:] *["'][^"']*|\S*)$/;

/** Encoded content cannot be checked for secrets, and a title may have been cut in the middle of one. */
export function withoutUncheckable(messages: Message[], { keepsImages = false } = {}): Message[] {
  const checkableFile = (file: FilePart): FilePart =>
    keepsImages && file.mime.startsWith('image/') ? file : { ...file, dataUrl: undefined };
  const checkable = (part: Part): Part => {
    if (part.type === 'file') return checkableFile(part);
    if (part.type !== 'tool') return part;
    return {
      ...part,
      title: part.title.length < TITLE_LENGTH ? part.title : part.title.replace(CUT_END, '…'),
      attachments: part.attachments?.map(checkableFile),
    };
  };
  return messages.map((message) => ({ ...message, parts: message.parts.map(checkable) }));
}
