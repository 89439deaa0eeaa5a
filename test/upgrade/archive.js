// A sandbox's whole folder as text: a git fast-export stream for each repository, and one file with all the rest.
import { randomBytes } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execaSync } from 'execa';
import { expect } from 'vitest';
import { shortHash } from '../../src/base/paths.ts';

export const ARCHIVE = fileURLToPath(new URL('0.1.0', import.meta.url));
const REPOSITORIES = ['atlas', 'api', 'origin.git'];
const LEFT_OUT = [
  // The sandbox's own tools.
  /^(bin|agents|colleague)\//,
  // What the streams have, and what git makes again.
  /\.git\/(objects|refs|info|hooks)\/|\/(index|packed-refs|description|COMMIT_EDITMSG|AUTO_MERGE|ORIG_HEAD)$/,
  // Code, and the briefings that each launch writes anew. One member's stand for them all.
  /^home\/\.cache\/|\.[cm]js$|\/members\/(?!ada\/)/,
];
const HEADING = /^==> (\d+) (.+) <==\n/m;

/** The same person's second crew, in a repository beside the first. */
export function secondCrew(box) {
  const repo = join(box.base, 'api');
  return Object.assign(Object.create(box), { repo, stateDir: join(repo, '.git/crew') });
}

/** `addresses` are those of the servers that the crews were told of, by placeholder. */
export function saveArchive(box, addresses) {
  rmSync(ARCHIVE, { recursive: true, force: true });
  mkdirSync(ARCHIVE);
  for (const name of REPOSITORIES)
    writeFileSync(streamOf(name), git(box, name, ['fast-export', '--all']).replace(/\n?$/, '\n'));
  const paths = readdirSync(box.base, { recursive: true }).filter((path) => lstatSync(join(box.base, path)).isFile());
  const committed = new Set(checkoutsOf(box).flatMap((dir) => unchangedFiles(box, dir)));
  const isKept = (path) => !committed.has(path) && !LEFT_OUT.some((pattern) => pattern.test(path));
  let text = '';
  for (const path of paths.filter(isKept).sort()) {
    const mode = lstatSync(join(box.base, path)).mode & 0o777;
    text += `==> ${mode.toString(8)} ${path} <==\n${readFileSync(join(box.base, path), 'utf8')}\n`;
  }
  for (const [name, value] of placeholders(box, addresses)) text = text.replaceAll(value, `{{${name}}}`);
  // crew ends the processes that have a member's token, so no two sandboxes may share one.
  text = text.replace(/"token": "\w+"/g, '"token": "{{TOKEN}}"');
  // A process's identity begins with the id of this machine's boot.
  text = text.replace(/("identity": ?")[^/"]+/g, '$1another-boot');
  for (const name of REPOSITORIES) expect(readFileSync(streamOf(name), 'utf8')).not.toContain(box.base);
  writeFileSync(join(ARCHIVE, 'files.txt'), text);
}

export function restoreArchive(box, addresses) {
  let text = readFileSync(join(ARCHIVE, 'files.txt'), 'utf8');
  for (const [name, value] of placeholders(box, addresses)) text = text.replaceAll(`{{${name}}}`, value);
  const [, ...parts] = text.replaceAll('{{TOKEN}}', () => randomBytes(16).toString('hex')).split(HEADING);
  const writeFiles = () => {
    for (let at = 0; at < parts.length; at += 3)
      box.write(`../${parts[at + 1]}`, parts[at + 2].slice(0, -1), { mode: Number.parseInt(parts[at], 8) });
  };
  for (const name of REPOSITORIES) {
    git(box, '.', ['init', '--quiet', ...(name.endsWith('.git') ? ['--bare'] : []), name]);
    git(box, name, ['fast-import', '--quiet'], readFileSync(streamOf(name)));
  }
  // First for the worktrees' links, and again for the edits that were not committed.
  writeFiles();
  for (const dir of checkoutsOf(box)) git(box, dir, ['read-tree', '--reset', '-u', 'HEAD']);
  writeFiles();
}

function placeholders(box, addresses) {
  return Object.entries({
    BASE: box.base,
    DIST: dirname(box.script),
    SUPPORT: fileURLToPath(new URL('../support', import.meta.url)),
    NODE: process.execPath,
    ATLAS_HASH: shortHash(box.stateDir),
    API_HASH: shortHash(secondCrew(box).stateDir),
    ...addresses,
  });
}

function checkoutsOf(box) {
  return ['atlas', 'api']
    .flatMap((name) => git(box, name, ['worktree', 'list', '--porcelain']).match(/(?<=^worktree ).*/gm))
    .filter((dir) => existsSync(dir))
    .map((dir) => relative(box.base, dir));
}

function unchangedFiles(box, dir) {
  const changed = git(box, dir, ['diff', '--name-only', 'HEAD']).split('\n');
  const tracked = git(box, dir, ['ls-tree', '-r', '--name-only', 'HEAD']).split('\n');
  return tracked.filter((path) => !changed.includes(path)).map((path) => join(dir, path));
}

const streamOf = (name) => join(ARCHIVE, `${name}.fast-export`);

function git(box, dir, args, input = '') {
  return execaSync('git', args, { cwd: join(box.base, dir), env: box.env, extendEnv: false, input }).stdout;
}
