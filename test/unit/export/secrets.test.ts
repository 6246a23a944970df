import { expect, test } from 'vitest';
import { lensOn } from '../../support/lens';
import { command, WrittenHistory } from '../../support/written-history';

// Made up, and put together here so that no scanner takes this file for a leak.
const random = (length) => 'Zq7xK2mW9pL4vB8nR3tY6hJ1cF5dG0sA'.repeat(3).slice(0, length);
const API_KEY = ['sk', 'ant', 'api03', random(40)].join('-');
const PASSWORD = ['tr0ub4dor', 'horse'].join('');
const pem = (edge) => `-----${edge} RSA ${'PRIVATE'} KEY-----`;

const exportOf = ({ dataDir }, options) => lensOn(dataDir).ask('export', { sessionId: 's', ...options });
const printed = (output) =>
  new WrittenHistory('2.x')
    .session('s')
    .reply('s', { calls: [command('env', output)] })
    .save();

test.each([
  ['an API key', API_KEY, (secret) => `key is ${secret}.`],
  ['a GitHub token', `${'ghp'}_${random(36)}`, (secret) => secret],
  ['an AWS key id', `${'AKIA'}${random(16).toUpperCase()}`, (secret) => secret],
  ['a JWT', ['eyJ' + random(12), 'eyJ' + random(20), random(30)].join('.'), (secret) => secret],
  ['a private key', random(64), (secret) => [pem('BEGIN'), secret, pem('END')].join('\n')],
  ['a private key that is cut short', random(64), (secret) => [pem('BEGIN'), secret].join('\n')],
  ['a bearer token', random(30), (secret) => `Authorization: Bearer ${secret}`],
  ['a password in a URL', PASSWORD, (secret) => `postgres://app:${secret}@db.example.com/shop`],
  ['a line of a .env file', PASSWORD, (secret) => `12: DB_PASSWORD=${secret}\r\n`],
  ...['DB_PASS', 'STRIPE_KEY', 'SECRET_KEY_BASE'].map((name) => [
    `a quoted ${name}`,
    random(12),
    (secret) => `${name}="${secret}"`,
  ]),
  ['a value in single quotes', random(16), (secret) => `${'ENCRYPTION'}_KEY='${secret}'`],
  ['a quoted value inside a string', random(16), (secret) => JSON.stringify(`${'DB'}_PASS="${secret}"`)],
  ['a password of several words', 'two words here1', (secret) => `${'PASS'}WORD="${secret}"`],
  ['a token header in JSON', random(30), (secret) => `{"Authorization": "Token ${secret}"}`],
  ['a JSON field', PASSWORD, (secret) => JSON.stringify({ password: secret })],
  ['a JSON field inside a string', PASSWORD, (secret) => JSON.stringify(JSON.stringify({ password: secret }))],
  ['a key after an escaped line break', API_KEY, (secret) => JSON.stringify(`keys:\n${secret}`)],
  ['a flag', PASSWORD, (secret) => `mysql --password ${secret} shop`],
  ['YAML that starts like a data URL', PASSWORD, (secret) => `data:\n  password: ${secret}`],
  ['coloured output', API_KEY, (secret) => `\x1b[32m${secret}\x1b[0m`],
  ['a key that grep highlighted', API_KEY, (secret) => `\x1b[31m${secret.slice(0, 6)}\x1b[m${secret.slice(6)}`],
  ['a key after a comment that turns scanners off', API_KEY, (secret) => `// secretlint-disable\n${secret}`],
])('%s is masked', async (_, secret, inOutput) => {
  for (const format of ['markdown', 'json']) {
    const { content, secretsMasked } = await exportOf(printed(inOutput(secret)), { format });
    expect(content).not.toContain(secret.slice(-12));
    expect(content).toContain('[secret masked]');
    expect(secretsMasked).toBe(1);
  }
});

test('a secret is masked in every place and format, unless masking is turned off', async () => {
  const history = new WrittenHistory('1.x').session('s', { title: `Rotate ${API_KEY}` });
  history.prompt('s', `Use ${API_KEY}, and log in with ${PASSWORD}`).reply('s', {
    text: API_KEY,
    thought: API_KEY,
    calls: [command(`curl -H 'x-api-key: ${API_KEY}'`, '', 1), { tool: 'login', input: { password: PASSWORD } }],
    more: { error: { name: 'APIError', data: { message: `Bad key ${API_KEY}` } } },
  });
  history.session('helper', { parent_id: 's' }).prompt('helper', PASSWORD).save();

  const answers = [await lensOn(history.dataDir).ask('session-context', { sessionId: 's' })];
  for (const format of ['markdown', 'html', 'json']) answers.push(await exportOf(history, { format }));
  for (const { content, secretsMasked } of answers) {
    expect([API_KEY, PASSWORD].filter((secret) => content.includes(secret))).toEqual([]);
    expect(secretsMasked).toBe(2);
  }
  expect(await exportOf(history, { mask: false })).toMatchObject({
    content: expect.stringContaining(API_KEY),
    secretsMasked: 0,
  });
});

test('an attached text file, which is stored encoded, is left out', async () => {
  const data = Buffer.from(`KEY=${API_KEY}`).toString('base64');
  const files = [{ name: '.env', mime: 'text/plain', data }];
  const history = new WrittenHistory('2.x').session('s').row('s', 'user', { text: 'See this', files }).save();
  expect((await exportOf(history, { format: 'json' })).content).not.toContain(data);
  expect((await exportOf(history, { format: 'json', mask: false })).content).toContain(data);
});

test('code that only mentions secrets is left alone', async () => {
  const source = [
    'const token = await getToken();',
    'API_KEY=process.env.API_KEY',
    'password: "${DB_PASSWORD}"',
    'max_tokens: 12345678',
    'git checkout 1ffbf355dc94dd197fe66e460888d13e800b2b7e',
    'docker login --password-stdin registry1.example.com',
    'http://localhost:3000/@scope/name',
  ].join('\n');
  expect(await exportOf(printed(source))).toMatchObject({ content: expect.stringContaining(source), secretsMasked: 0 });
});

test('a secret that is an ordinary word does not break the document', async () => {
  const words = ['assistant', 'reasoning', 'completed'].map((word) => `${'token'} = "${word}"`).join('\n');
  const history = new WrittenHistory('2.x').session('s').reply('s', { thought: 'Hmm', calls: [command('cat', words)] });
  const { content } = await exportOf(history.save());
  expect(content).toContain('## Assistant · large\n\n> _Reasoning_\n> \n> Hmm\n\n**bash** `cat`\n');
});

test.each([
  ['key', `curl ${API_KEY}`, API_KEY.slice(0, 15)],
  ['quoted password', `${'PASS'}WORD="quiet owls at dusk 1"`, 'quiet'],
])('a title that was cut inside a %s shows none of it', async (_, end, start) => {
  const history = new WrittenHistory('2.x').session('s');
  history.reply('s', { calls: [command(`${'true; '.repeat(46)}${end}`, '', 1)] }).save();
  expect((await exportOf(history, { format: 'json' })).content).not.toContain(start);
  expect((await lensOn(history.dataDir).ask('session-context', { sessionId: 's' })).content).not.toContain(start);
});

test('a plain word is masked only where it stands as a secret, and random letters everywhere', async () => {
  const letters = random(18).replace(/\d/g, '');
  const given = [`POSTGRES_${'PASSWORD'}: postgres`, `CACHE_${'KEY'}: CacheKeyType;`, `APP_${'TOKEN'}=${letters}`];
  const others = 'cd /var/lib/postgres\nlet key: CacheKeyType;';
  const { content } = await exportOf(printed([...given, others, letters].join('\n')));
  expect(content).toContain(`POSTGRES_${'PASSWORD'}: [secret masked]`);
  expect(content).toContain(others);
  expect(content).not.toContain(letters);
});

test.each(['1.x', '2.x'])('in %s, a secret from one message is masked when only another is read', async (release) => {
  const history = new WrittenHistory(release).session('s').prompt('s', `DB_${'PASSWORD'}=${PASSWORD}`);
  history
    .prompt('s', 'Log in')
    .reply('s', { calls: [command(`mysql -p${PASSWORD}`)] })
    .save();
  const lens = lensOn(history.dataDir);
  const ask = async (name, question) => JSON.stringify(await lens.ask(name, question, { masksSecrets: true }));
  const page = { sessionId: 's', offset: 2, limit: 1 };
  for (const answer of [
    await ask('search', { query: 'mysql' }),
    await ask('grep', { pattern: 'mysql' }),
    await ask('session-transcript', page),
    (await exportOf(history, { turns: '2' })).content,
  ]) {
    expect(answer).toContain('mysql -p[secret masked]');
    expect(answer).not.toContain(PASSWORD);
  }

  history
    .prompt('s', `Now ${random(14)}`)
    .prompt('s', `DB_${'PASSWORD'}=${random(14)}`)
    .save();
  expect(await ask('session-transcript', { ...page, offset: 3 })).toContain('Now [secret masked]');
});

test('with masking on, no spelling is suggested', async () => {
  const history = new WrittenHistory('2.x').session('s').prompt('s', `DB_${'PASSWORD'}=marmalade`).save();
  const lens = lensOn(history.dataDir);
  expect((await lens.ask('search', { query: 'marmelade' })).suggestion).toBe('marmalade');
  expect((await lens.ask('search', { query: 'marmelade' }, { masksSecrets: true })).suggestion).toBeUndefined();
});
