import { setTimeout as sleep } from 'node:timers/promises';
import { spawn } from 'node-pty';
import { until } from '../../bench/harness/until.js';

const STEP_MS = 1000;
const MAX_STEPS = 20;
const F_KEYS = ['OP', 'OQ', 'OR', 'OS', '[15~'].map((key) => `\x1b${key}`);

/** Opens one dashboard after another. Each changes member, resizes and stops reading, then leaves or is cut off. */
export async function visit({ crew, random, box, isOver }, env) {
  const size = () => ({ cols: random.between(40, 220), rows: random.between(10, 60) });
  let visits = 0;
  do {
    const [file, ...args] = crew.viewer;
    const viewer = spawn(file, args, { ...size(), cwd: box.cwd, env: { ...box.env, ...env } });
    let output = '';
    let hasLeft = false;
    const start = viewer.onData((text) => (output += text));
    viewer.onExit(() => (hasLeft = true));
    await until('the dashboard to draw', () => output.includes('F12'));
    start.dispose();
    const resize = ({ cols, rows }) => viewer.resize(cols, rows);
    const steps = [
      () => viewer.write(random.pick(F_KEYS)),
      () => resize(size()),
      () => viewer.pause(),
      () => viewer.resume(),
    ];
    for (let left = random.between(1, MAX_STEPS); left > 0 && !isOver(); left--) {
      random.pick(steps)();
      await sleep(STEP_MS);
      if (hasLeft) throw new Error('A dashboard ended by itself.');
    }
    random.pick([() => viewer.write('\x1b[24~q'), () => viewer.kill('SIGHUP'), () => viewer.kill('SIGKILL')])();
    viewer.resume();
    await until('the dashboard to end', () => hasLeft);
    visits++;
  } while (!isOver());
  return `${visits} viewers came and went ${env.CREW_RELAY ? 'by relay' : 'directly'}`;
}
