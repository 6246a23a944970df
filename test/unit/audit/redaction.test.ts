import { expect, test } from 'vitest';
import { Redactor } from '../../../src/opencode/setup/redaction';

const M = '[secret masked]';
const UUID = '3f2b8c1e-9d4a-4e6f-8b7c-0a1d2e3f4a5b';
const BASE_64 = '/Jalr9UtnFEMI/K7MDENG/bPxRfiCYPLANTEDKEY';

function remembered(read: (redactor: Redactor) => unknown) {
  const redactor = new Redactor();
  read(redactor);
  return [...redactor.secrets.keys()];
}

test('a whole command line in one item is masked like separate words', () => {
  expect(new Redactor().command(['npx -y db-server --key plantedvalue'])).toBe(`npx -y db-server --key ${M}`);
});

test.each<[string, (redactor: Redactor) => unknown]>([
  [BASE_64, (redactor) => redactor.settings({ AWS_SECRET_ACCESS_KEY: BASE_64 })],
  [UUID, (redactor) => redactor.address(`https://mcp.example.com/s/${UUID}/sse`)],
  ['plantedvalue', (redactor) => redactor.command(['server', '--api_key=plantedvalue'])],
  ['plantedvalue', (redactor) => redactor.command(['sh', '-c', 'server --token plantedvalue'])],
])('%s is remembered, to be masked in transcripts', (secret, read) => {
  expect(remembered(read)).toEqual([secret]);
});

test('what only stands beside a secret is not taken for one', () => {
  const docker = ['docker', 'run', '-e', 'GITHUB_TOKEN', 'ghcr.io/github/github-mcp-server'];
  const settings = {
    environment: { AUTH_MODE: 'production', SSH_KEY: '/home/ann/.ssh/id_ed25519' },
    tokens: { scope: 'offline_access', expiresAt: 1767225600 },
  };
  expect(remembered((redactor) => [redactor.command(docker), redactor.settings(settings)])).toEqual([]);
});
