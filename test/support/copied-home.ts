// A Windows profile as an examiner would copy it, with a secret in every place that can hold one.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { temporaryFolder } from './temporary';
import { command, edit, NOON, WrittenHistory } from './written-history';

const opaque = (name) => createHash('sha1').update(name).digest('hex').slice(0, 24);
const PLACES =
  `authKey oauthAccess oauthRefresh credential account controlAccount share service mcpAuth providerKey header
  modelHeader environment urlPassword urlQuery urlPath flagValue flagEquals positional headerArgument pluginOption
  pluginUrl projectKey workspace typedPassword attachment`.split(/\s+/);

/** Made up here, so that no scanner takes this file for a leak. All but `pasted` look like nothing in particular. */
export const SECRETS: Record<string, string> = {
  ...Object.fromEntries(PLACES.map((place) => [place, `x7${opaque(place)}`])),
  pasted: ['sk', 'ant', 'api03', opaque('pasted')].join('-'),
};

export const HOSTILE = '=1+1 <img src=x onerror=alert(1)> \x1b]0;owned\x07$(zap) [x](command:workbench.action.quit)';

/** The names of the secrets of which even a third shows. */
export function leakedIn(output) {
  const text = (typeof output === 'string' ? output : JSON.stringify(output)).toLowerCase();
  const encoded = Buffer.from(SECRETS.attachment).toString('base64').slice(0, 16).toLowerCase();
  const names = Object.keys(SECRETS).filter(
    (name) => text.includes(SECRETS[name].slice(-10)) || text.includes(SECRETS[name].slice(-24, -14)),
  );
  return text.includes(encoded) ? [...names, 'attachment'] : names;
}

export function writeInto(folder, path, content) {
  const file = join(folder, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  return file;
}

/** Every name, time and byte under a folder. */
export function stateOf(folder) {
  return ['.', ...readdirSync(folder, { recursive: true })].sort().map((name) => {
    const stats = statSync(join(folder, name));
    return [
      name,
      stats.mtimeMs,
      stats.isFile() &&
        createHash('sha1')
          .update(readFileSync(join(folder, name)))
          .digest('hex'),
    ];
  });
}

function configuration(release) {
  const S = SECRETS;
  const options = { apiKey: S.providerKey, baseURL: 'https://llm.example.com/v1', headers: { 'X-Team': S.header } };
  const models = { large: { cost: { input: 2, output: 0 }, headers: { Cookie: S.modelHeader } } };
  const servers = {
    db: {
      type: 'local',
      command: [
        'npx',
        '-y',
        'db-server',
        `postgres://app:${S.urlPassword}@db.example.com/shop`,
        '--key',
        S.flagValue,
        `--pin=${S.flagEquals}`,
        S.positional,
        '-H',
        `X-Auth: ${S.headerArgument}`,
      ],
      environment: { DB_LOGIN: S.environment, MODE: 'production', TOKEN: '{env:DB_TOKEN}' },
    },
    docs: { type: 'remote', url: `https://mcp.example.com/s/${S.urlPath}/sse?k=${S.urlQuery}`, enabled: false },
  };
  const fromGit = `git+https://ann:${S.pluginUrl}@git.example.com/notify.git`;
  const pluginOptions = { hook: S.pluginOption };
  return release === '2.x'
    ? {
        providers: { acme: { package: '@acme/sdk', settings: options, models } },
        mcp: { servers, timeout: { startup: 5 } },
        plugins: [{ package: 'wakatime@1.2.0', options: pluginOptions }, fromGit],
      }
    : {
        provider: { acme: { npm: '@acme/sdk', options, models } },
        mcp: servers,
        plugin: [['wakatime@1.2.0', pluginOptions], fromGit],
      };
}

function writeHistory(release, dataDir) {
  const S = SECRETS;
  const times = { time_created: NOON, time_updated: NOON };
  const history = new WrittenHistory(release, { dataDir });
  const directory = 'C:\\Users\\ann\\shop';
  const login = (token) => ({
    email: 'ann@example.com',
    url: 'https://console.example.com',
    access_token: token,
    refresh_token: token,
    ...times,
  });
  history
    .insert('credential', {
      id: 'c',
      integration_id: 'openai',
      label: 'work',
      value: { type: 'key', key: S.credential },
      ...times,
    })
    .insert('account', { id: 'a', ...login(S.account) })
    .insert('control_account', { active: 1, ...login(S.controlAccount) })
    .session('ses_deploy', { directory, title: `Deploy with ${S.pasted}`, share_url: 'https://opncd.ai/share/abc' })
    .prompt('ses_deploy', `${'Long preamble. '.repeat(18)}${S.pasted}`, { id: 'msg_pasted' })
    .reply('ses_deploy', {
      id: 'msg_work',
      text: 'Deployed.',
      cost: 0,
      input: 1e6,
      calls: [
        command(
          'type auth.json',
          [S.authKey, S.oauthRefresh, S.credential, S.account, S.service, S.providerKey].join(' '),
        ),
        { tool: 'login', input: { password: S.typedPassword } },
        { tool: 'webfetch', input: { url: 'https://example.com/guide' } },
        edit('src\\cart.ts'),
        edit('C:\\Windows\\System32\\drivers\\etc\\hosts'),
      ],
    })
    .session('ses_other', { directory, at: NOON + 86_400_000, title: HOSTILE })
    .prompt('ses_other', HOSTILE)
    .reply('ses_other', { calls: [command(`deploy ${S.authKey}`, '', 1)] });

  const data = Buffer.from(S.attachment).toString('base64');
  if (release === '2.x') {
    history.insert('workspace', {
      id: 'wrk',
      provider: 'cloud',
      binding: S.workspace,
      created_at: NOON,
      last_used_at: NOON,
    });
    history.row('ses_other', 'user', { text: '', files: [{ name: '.env', mime: 'text/plain', data }] });
  } else {
    history.insert('workspace', {
      id: 'wrk',
      type: 'cloud',
      extra: S.workspace,
      project_id: 'global',
      time_used: NOON,
    });
    history.insert('session_share', {
      session_id: 'ses_deploy',
      id: 'abc',
      secret: S.share,
      url: 'https://opncd.ai/share/abc',
      ...times,
    });
    const parts = [{ type: 'file', filename: '.env', mime: 'text/plain', url: `data:text/plain;base64,${data}` }];
    history.row('ses_other', 'user', { role: 'user' }, { parts });
  }
  return history.save();
}

export function copiedHome(release = '1.x') {
  const S = SECRETS;
  const home = join(temporaryFolder(), 'ann');
  const dataDir = dirname(
    writeInto(home, '.local/share/opencode/auth.json', {
      anthropic: { type: 'api', key: S.authKey },
      'github-copilot': { type: 'oauth', access: S.oauthAccess, refresh: S.oauthRefresh, expires: 1 },
    }),
  );
  writeInto(dataDir, 'mcp-auth.json', { docs: { tokens: { accessToken: S.mcpAuth } } });
  writeInto(home, '.local/state/opencode/service.json', { url: 'http://127.0.0.1:1', password: S.service });
  writeInto(home, '.config/opencode/opencode.jsonc', `// mine\n${JSON.stringify(configuration(release), null, 2)}`);
  writeInto(home, '.config/opencode/plugins/local.ts', '');
  writeInto(home, 'shop/opencode.json', { provider: { local: { options: { apiKey: S.projectKey } } } });
  return { home, dataDir, history: writeHistory(release, dataDir) };
}
