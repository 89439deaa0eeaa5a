import { once } from 'node:events';
import { median } from '../harness/statistics.js';

const BASELINE = [process.execPath, '-e', '0'];
const GATE = '>';

// Forking this large process takes milliseconds that would flatter every ratio. So a small shell starts first,
// and the clock runs from when it is told to become the command.
const gated = (command) => ['/bin/sh', '-c', `printf '${GATE}'; read -r _; exec "$@"`, 'gate', ...command];

/** Alternates `sample` with `node -e 0`, and returns the median ms of each. The first pair only warms caches. */
export async function againstNode(session, count, sample) {
  const times = [];
  const baselines = [];
  for (let index = 0; index <= count; index++) {
    baselines.push(await timeToExit(session, BASELINE));
    times.push(await sample(index));
  }
  return { time: median(times.slice(1)), baseline: median(baselines.slice(1)) };
}

/** Times a command that must succeed and, if `expected` is given, print it. */
export async function timeToExit(session, command, expected = '', input = '') {
  const { child, output } = session.sandbox.start(gated(command), command);
  await Promise.race([once(child.stdout, 'data'), output]);
  const started = performance.now();
  child.stdin.end(`\n${input}`);
  const text = await output;
  const time = performance.now() - started;
  if (!text.includes(expected)) throw new Error(`The command's output lacks "${expected}".`);
  return time;
}

/** Times a command in the outer terminal until `text` is on the screen, and leaves it running. */
export async function timeToShow(session, command, text, what) {
  const terminal = session.view(gated(command));
  await terminal.next(GATE, 'the shell');
  const started = performance.now();
  terminal.write('\n');
  return (await terminal.firstShown(text, what)) - started;
}
