import { appendFileSync, existsSync } from 'node:fs';
import { scratchPath } from '../harness/scratch.js';
import { HISTORY_LINES } from '../harness/size.js';
import { colouredLine, plainLine, wideLine } from './lines.js';
import { createRandom } from './random.js';

const FLOOD_BYTES = 50e6;
/** For the loads that take longer. */
export const LOAD_BYTES = 10e6;

// Narrower than any subject's pane, even one never shown, so that a line is one row everywhere.
const WIDEST = 118;

// Each function returns the path of a file that is generated once in a run.
export const plainFlood = () => flood('plain.txt', plainLine);
export const colouredFlood = () => flood('coloured.txt', colouredLine);
export const wideFlood = () => flood('wide.txt', wideLine, LOAD_BYTES);
/** Lines of 40 to 118 kB, as in minified code or a JSON log. */
export const longFlood = () => flood('long.txt', (random, width) => plainLine(random, 1000 * width), LOAD_BYTES);

/** A pane's whole history in long coloured lines, different for each seed. */
export function fullHistory(seed) {
  return generate(`history-${seed}.txt`, seed, (random, written) => {
    return written.lines < HISTORY_LINES ? colouredLine(random, random.between(90, WIDEST)) : undefined;
  });
}

function flood(name, line, bytes = FLOOD_BYTES) {
  return generate(name, 0, (random, written) => {
    return written.bytes < bytes ? line(random, random.between(40, WIDEST)) : undefined;
  });
}

function generate(name, seed, nextLine) {
  const path = scratchPath(name);
  if (existsSync(path)) return path;
  const random = createRandom(seed);
  const written = { lines: 0, bytes: 0 };
  // Written in batches to keep this process small.
  let batch = '';
  for (let line = nextLine(random, written); line !== undefined; line = nextLine(random, written)) {
    batch += `${line}\n`;
    written.bytes += Buffer.byteLength(line) + 1;
    if (++written.lines % 500 === 0) {
      appendFileSync(path, batch);
      batch = '';
    }
  }
  appendFileSync(path, batch);
  return path;
}
