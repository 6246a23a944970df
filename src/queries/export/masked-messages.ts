import type { Message, Part } from '../../opencode/model';
import { TITLE_LENGTH } from '../../opencode/tools/tool-call';
import { maskSecrets } from './secrets';

/** Encoded content cannot be checked, and a title may have been cut in the middle of a secret. */
function withoutUncheckable(part: Part): Part {
  if (part.type === 'file') return { ...part, dataUrl: undefined };
  if (part.type !== 'tool') return part;
  return {
    ...part,
    title: part.title.length < TITLE_LENGTH ? part.title : part.title.replace(/\S*$/, '…'),
    attachments: part.attachments?.map((file) => ({ ...file, dataUrl: undefined })),
  };
}

/** For use before anything is searched or shortened: half a secret no longer looks like one. */
export async function maskMessages(messages: Message[]): Promise<Message[]> {
  const checkable = messages.map((message) => ({ ...message, parts: message.parts.map(withoutUncheckable) }));
  return (await maskSecrets(checkable)).masked;
}
