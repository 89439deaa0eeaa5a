import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratchPath } from '../harness/scratch.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Packs and installs crew as people get it, and returns the path of its command. */
export function installPackage() {
  const prefix = scratchPath('package');
  mkdirSync(prefix);
  const npm = (...args) => execFileSync('npm', [...args, '--silent'], { cwd: ROOT, encoding: 'utf8' }).trim();
  const tarball = npm('pack', '--pack-destination', prefix);
  npm('install', '--global', '--prefix', prefix, '--no-audit', join(prefix, tarball));
  return join(prefix, 'bin/crew');
}
