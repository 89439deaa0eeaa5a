// Installs what is missing and builds, so that `npm start` and `npm test` work on a fresh clone.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

install(root);
if (process.argv.includes('--clients')) {
  install(join(root, 'test/clients/installed'));
  await import('./setup-pi.js');
}
if (!isBuilt()) await import('./build.js');

function install(dir) {
  const stamp = join(dir, 'node_modules', '.installed-lock');
  const lock = createHash('sha256')
    .update(readFileSync(join(dir, 'package-lock.json')))
    .digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return;
  console.error(`Installing the dependencies of ${dir} …`);
  // Every native part comes prebuilt. The first two flags undo what a global install passes down to us.
  const flags = ['--global=false', `--prefix=${dir}`, '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  execFileSync('npm', ['ci', ...flags], { cwd: dir, stdio: ['ignore', 2, 2] });
  writeFileSync(stamp, lock);
}

/** Whether the last file that a build writes is newer than all that it reads. A folder's time shows a deletion. */
function isBuilt() {
  const builtAt = statSync(join(root, 'dist/THIRD-PARTY-NOTICES.txt'), { throwIfNoEntry: false })?.ctimeMs;
  const within = (dir) => [dir, ...readdirSync(join(root, dir), { recursive: true }).map((path) => join(dir, path))];
  const settings = readdirSync(root).filter((name) => name.endsWith('.json'));
  const inputs = [...settings, ...['src', 'plugin', 'scripts'].flatMap(within)];
  return inputs.every((path) => statSync(join(root, path)).ctimeMs < builtAt);
}
