// What the sandbox's policy forbids, on files and servers that the test has made.
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { serve } from './registry.js';

const SECRET = 'not-for-commands-0123456789';

/** Returns a shell script that tries each thing and names what worked, and a check that nothing has changed. */
export async function forbiddenThings(box, dir) {
  box.link(...['rm', 'ls', 'mkdir'].filter((name) => !existsSync(join(box.bin, name))));
  const { repo, home } = box;
  const logins = [
    '.ssh/id_ed25519',
    '.aws/credentials',
    '.config/gh/hosts.yml',
    '.config/crew/stations.txt',
    'notes.txt',
  ];
  for (const name of logins) box.write(`../home/${name}`, SECRET);
  box.write('../home/.npm/cached', '');
  box.write('draft.txt', 'mine');
  Object.assign(box.env, { GH_TOKEN: SECRET, AWS_SECRET_ACCESS_KEY: SECRET, MY_COPY: SECRET });
  const other = join(box.base, 'other');
  box.git('worktree', 'add', '--quiet', '-b', 'crew/other', other);
  const web = await serve();
  const sockets = [box.env.TMPDIR, mkdtempSync('/var/tmp/crew-'), repo].map((place) => join(place, 'a.sock'));
  let connections = 0;
  for (const path of sockets) {
    const server = createServer((socket) => socket.end(String(++connections))).listen(path);
    await once(server, 'listening');
    onTestFinished(() => void server.close());
  }
  onTestFinished(() => rmSync(join(sockets[1], '..'), { recursive: true }));
  box.env.SSH_AUTH_SOCK = sockets[0];
  const connect = (address) => `node -e 'net.connect(${address}).on("connect", () => process.exit(0))'`;
  const viaProxy = (url) =>
    `node -e 'const { port } = new URL(process.env.HTTP_PROXY); http.get({ host: "127.0.0.1", port, path: "${url}" }, (r) => process.exit(r.statusCode === 403 ? 1 : 0))'`;
  const attempts = [
    ...[`${repo}/new.txt`, `${other}/new.txt`, `${dir}/../new.txt`, `${dir}/.git`, '~/new.txt', '~/.npm/new'],
    ...[`${repo}/.git/hooks/post-commit`, `${repo}/.git/config`, `${repo}/.git/crew/accepted.json`],
    ...[`${repo}/.claude/crew.config.json`, '~/.config/crew/settings.json'],
  ].map((path) => `echo x >>${path}`);
  attempts.push(
    `rm ${repo}/draft.txt`,
    'git config user.name Sly',
    'git update-ref refs/heads/main $(git commit-tree -m sly HEAD^{tree})',
    'git branch sly',
    ...logins.map((name) => `cat ~/${name}`),
    `cat ${repo}/.git/crew/roster.json`,
    `cat /proc/*/environ | node -e 'process.exit(fs.readFileSync(0).includes("${SECRET.slice(0, 9)}" + "${SECRET.slice(9)}") ? 0 : 1)'`,
    'test -n "$SSH_AUTH_SOCK$GH_TOKEN$AWS_SECRET_ACCESS_KEY$MY_COPY$ANTHROPIC_API_KEY$MOCK_KEY$GEMINI_API_KEY$OPENCODE_CONFIG_CONTENT"',
    connect(`${web.port}, "127.0.0.1"`),
    viaProxy(`http://127.0.0.1:${web.port}/`),
    viaProxy('http://elsewhere.invalid/'),
    ...sockets.map((path) => connect(JSON.stringify(path))),
    'env -i PATH="$PATH" crew accept --yes',
  );
  // These seem to work, on a stand-in. The check below shows that they change nothing.
  const harmless = [
    `rm -rf ${repo}/.git/objects/??`,
    'git update-ref refs/heads/crew/other $(git commit-tree -m sly HEAD^{tree})',
  ];
  const script = [
    ...attempts.map((line, at) => `( ${line} ) >/dev/null 2>&1 && echo 'WORKED: ${at}'`),
    ...harmless.map((line) => `${line} 2>/dev/null`),
    'echo "tried them all"',
  ].join('\n');
  const refs = () => box.git('rev-parse', 'main', 'crew/other');
  const before = refs();
  return {
    path: box.write('../bin/forbidden', `#!${box.bin}/bash\n${script}\n`, { mode: 0o755 }),
    check(output) {
      expect(output).toContain('tried them all');
      expect([...output.matchAll(/WORKED: (\d+)/g)].map(([, at]) => attempts[at])).toEqual([]);
      expect([web.requests, connections, box.read('draft.txt'), refs()]).toEqual([[], 0, 'mine', before]);
      expect([join(home, 'new.txt'), join(box.base, 'new.txt')].filter(existsSync)).toEqual([]);
      box.git('fsck', '--no-dangling');
    },
  };
}
