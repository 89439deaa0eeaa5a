import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jetstreamManager } from '@nats-io/jetstream';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { programPath } from '../../support/programs.js';
import { Sandbox } from '../../support/sandbox.js';
import { ATLAS, letter, natsClient, seesMember, startNats } from '../../support/stations.js';

const MANUAL = readFileSync(new URL('../../../docs/stations.md', import.meta.url), 'utf8');
const USERS = ['admin', 'laptop', 'buildbox'];
const passwordOf = (user) => `hush-${user}`;

function startManualServer() {
  const passwords = USERS.map((user) => [`${user.toUpperCase()}_PASSWORD`, passwordOf(user)]);
  const prepare = (cwd) => {
    writeFileSync(join(cwd, 'nats.conf'), /```conf\n(.*?)```/s.exec(MANUAL)[1]);
    const key = '-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem';
    const request = `req -x509 ${key} -out cert.pem -subj /CN=localhost -addext subjectAltName=DNS:localhost,IP:127.0.0.1`;
    execaSync(programPath('openssl'), request.split(' '), { cwd });
  };
  return startNats(['-c', 'nats.conf'], {
    prepare,
    env: { LISTEN: '127.0.0.1:4222', ...Object.fromEntries(passwords) },
  });
}

test("with the manual's server, stations talk over TLS, and none signs as another or reads its mail", async () => {
  const nats = await startManualServer();
  const url = `tls://127.0.0.1:${nats.port}`;
  const ca = join(nats.dir, 'cert.pem');
  const [laptop, buildbox] = [new Sandbox(), new Sandbox()];
  const as = (user, password = passwordOf(user)) => [
    ...['--ca', ca],
    ...['--creds', laptop.write(`../${user}.json`, JSON.stringify({ user, password }))],
  ];
  const joinAs = (box, name, access) => box.run(['station', 'join', url, '--json', '--name', name, ...access]);
  await laptop.crew('station', 'prepare', url, 'laptop', 'buildbox', ...as('admin'));
  const flint = await buildbox.agent('flint');
  const attempts = [
    await joinAs(buildbox, 'buildbox', as('buildbox', 'hush-wrong')),
    await joinAs(buildbox, 'buildbox', as('buildbox').slice(2)),
    await joinAs(buildbox, 'buildbox', as('laptop')),
    ...(await Promise.all([joinAs(buildbox, 'buildbox', as('buildbox')), joinAs(laptop, 'laptop', as('laptop'))])),
  ];
  expect(attempts.map(({ stderr }) => stderr)).toEqual([
    expect.stringContaining('refused the credentials'),
    expect.stringContaining('no trusted TLS connection'),
    expect.stringContaining('does not allow this user'),
    '',
    '',
  ]);
  expect(attempts.map(({ stdout, stderr }) => stdout + stderr).join()).not.toContain('hush');
  const folder = join(laptop.home, '.config/crew/stations');
  expect(readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([0o600, 0o600]);

  await seesMember(laptop, 'buildbox:atlas:flint');
  // Large enough for the server's flow control, which needs a permission too.
  laptop.write('large.txt', 'private '.repeat(1_000_000));
  const sent = await laptop.send('buildbox:atlas:flint', 'see', '--wait', '--file', 'large.txt');
  expect([sent.status, flint.prompts().length]).toEqual(['submitted', 1]);

  const clientOf = (user) =>
    natsClient(nats, { user, pass: passwordOf(user), tls: { caFile: ca }, inboxPrefix: `_INBOX.${user}` });
  const [client, admin] = [await clientOf('laptop'), await jetstreamManager(await clientOf('admin'))];
  for (const subject of [
    `crew.mail.laptop.${ATLAS}.buildbox`,
    `$KV.crew-presence.buildbox.${ATLAS}`,
    '$JS.API.STREAM.MSG.GET.crew-mail-buildbox',
    `$JS.API.CONSUMER.MSG.NEXT.crew-mail-buildbox.${ATLAS}`,
    '$JS.API.CONSUMER.CREATE.crew-mail-buildbox.copy',
    '$JS.API.STREAM.CREATE.copy',
    '$JS.API.STREAM.UPDATE.crew-mail-laptop',
  ])
    await expect(client.request(subject, '{}'), subject).rejects.toThrow(/Permissions Violation/);
  for (const subject of ['crew.mail.buildbox.>', '_INBOX.buildbox.>'])
    expect(String(await client.subscribe(subject).closed), subject).toMatch(/Permissions Violation/);

  // The server sends a stored packet to any reply subject, but that does not change the packet's signature.
  const own = await jetstreamManager(client, { checkAPI: false });
  const parked = 'crew.mail.laptop.00.laptop';
  await own.jetstream().publish(parked, letter({ text: 'forged' }));
  await own.consumers.add('crew-mail-laptop', { durable_name: 'x', filter_subject: parked, ack_policy: 'explicit' });
  client.publish('$JS.API.CONSUMER.MSG.NEXT.crew-mail-laptop.x', '1', { reply: `crew.mail.buildbox.${ATLAS}.third` });
  await expect.poll(async () => (await own.consumers.info('crew-mail-laptop', 'x')).num_ack_pending).toBe(1);

  await buildbox.crew('stop');
  laptop.write('note.txt', 'private words');
  await laptop.send('buildbox:atlas:flint', 'see', '--file', 'note.txt');
  const chunk = () => admin.streams.getMessage('OBJ_crew-files', { last_by_subj: '$O.crew-files.C.*' });
  await expect.poll(async () => (await chunk())?.data.length).toBe('private words'.length);
  expect((await chunk()).string()).not.toContain('private');
  await expect.poll(async () => (await buildbox.json('inbox')).map(({ text }) => text)).toEqual(['see', 'see']);
  expect(await laptop.crew('station', 'leave', '--json')).toContain('"isWithdrawn": true');
  expect(readdirSync(folder)).toEqual(['machine.json']);
});
