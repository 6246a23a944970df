import type { Message, Session } from '../../opencode/model';
import type { Reader } from '../../opencode/reader';
import { withoutUncheckable } from './checkable';
import { maskSecrets } from './secrets';
import { secretsOfSessions } from './session-secrets';

/** For use before anything is searched or shortened: half a secret no longer looks like one. */
export async function maskMessages(messages: Message[], sessions: Session[], reader: Reader): Promise<Message[]> {
  return (await maskSecrets(withoutUncheckable(messages), [], await secretsOfSessions(sessions, reader))).masked;
}
