// The code for systems without /proc, run here against this system's ps.
import { spawn } from 'node-pty';
import { expect, onTestFinished, test, vi } from 'vitest';
import { identityOf } from '../../src/base/process-identity.ts';
import { endTrees, foregroundCommand } from '../../src/pty/process-tree.ts';
import { programPath } from '../support/programs.js';
import { isRunning } from '../support/sandbox.js';

test('ps alone tells processes apart, finds the foreground, and finds one that has left its tree', async () => {
  programPath('ps');
  const source = `
    const stray = child_process.spawn('/bin/sleep', ['900'], { detached: true, stdio: 'ignore' });
    console.log('stray', stray.pid, 'left'); stray.unref()`;
  const token = `${process.pid}-${Date.now()}`;
  const script = '"$0" -e "$1"; exec /bin/sleep 901';
  const pty = spawn('/bin/sh', ['-c', script, process.execPath, source], { env: { MARK: token, NO_COLOR: '1' } });
  let output = '';
  pty.onData((text) => (output += text));
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  onTestFinished(() => platform.mockRestore());

  await expect.poll(() => foregroundCommand(pty.pid)).toEqual(['/bin/sleep', '901']);
  await expect.poll(() => output).toContain('left');
  const stray = Number(/stray (\d+)/.exec(output)[1]);
  expect(identityOf(stray)).toMatch(/^\w{3} \w{3} +\d+ [\d:]+ \d{4}$/);
  await endTrees([{ leader: pty.pid, marker: `MARK=${token}` }]);
  expect([pty.pid, stray].filter(isRunning)).toEqual([]);
  expect(identityOf(stray)).toBeUndefined();
});
