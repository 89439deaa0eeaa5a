// Tasks whose gates run in a real sandbox.
import { symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { TaskSandbox } from './tasks.js';

export function confined(config, files) {
  const box = new TaskSandbox(config, files).link('bwrap');
  symlinkSync(join(dirname(process.execPath), 'npm'), join(box.bin, 'npm'));
  box.write('../home/.gitconfig', '[user]\nname = Pat\nemail = pat@example.invalid\n');
  box.env.XDG_CACHE_HOME = join(box.home, '.cache');
  return box;
}

/** Gates a task whose `verify` is this script, and returns all that the gate printed. */
export async function gateWith(box, { id, dir }, script) {
  box.commit({ 'check.sh': script }, dir);
  const { exitCode, stdout, stderr } = await box.run(['gate', id]);
  return { ok: exitCode === 0, output: stdout + stderr };
}

export const start = (box) => box.started({ files: ['check.sh', 'src/'] });
export const SCRIPTED = { verify: 'bash -e check.sh' };
