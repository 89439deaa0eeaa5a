// Writes the command by which the tests run pi, which needs a newer Node than crew does.
import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { join as joinWords } from 'shlex';

const installed = fileURLToPath(new URL('../test/clients/installed', import.meta.url));
const runtime = join(installed, 'runtime');
const script = join(installed, 'node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js');

mkdirSync(runtime, { recursive: true });
const node = isNewEnough(process.execPath) ? process.execPath : nodeFromCondaForge(join(runtime, 'node'));
writeFileSync(join(runtime, 'pi'), `#!/bin/sh\nexec ${joinWords([node, script])} "$@"\n`, { mode: 0o755 });

function isNewEnough(file) {
  const [major, minor] =
    String(spawnSync(file, ['--version']).stdout)
      .match(/\d+/g)
      ?.map(Number) ?? [];
  return major > 22 || (major === 22 && minor >= 19);
}

function nodeFromCondaForge(dir) {
  const file = join(dir, 'bin/node');
  if (isNewEnough(file)) return file;
  console.error(`Installing Node 22 for pi into ${dir} …`);
  rmSync(dir, { recursive: true, force: true });
  const args = ['create', '-y', '-p', dir, '-c', 'conda-forge', 'nodejs=22'];
  const { error } = spawnSync('micromamba', args, { stdio: ['ignore', 2, 2] });
  if (isNewEnough(file)) return file;
  console.error(
    `The tests of pi need Node 22.19 or later, and this is ${process.version}. Run them with a newer Node, ` +
      `or with a micromamba on PATH that can install one (${error ? 'none was found' : 'this one could not'}).`,
  );
  process.exit(1);
}
