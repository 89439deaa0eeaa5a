import { writeFileSync, writeSync } from 'node:fs';
import { READY } from '../markers.js';

/** Tells the benchmark, on the screen and off it, that this pane's program is running. */
export function announce() {
  writeSync(1, `${READY}\r\n`);
  writeFileSync(`${process.env.PANE}.ready`, '');
}
