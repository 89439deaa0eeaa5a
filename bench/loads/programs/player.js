// Plays a client's recording at its own pace, over and over. The second argument is the share to begin after, 0 to 1.
import { execFileSync } from 'node:child_process';
import { writeSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { readRecording, TIDY } from '../recordings.js';
import { announce } from './announce.js';

const pieces = readRecording(process.argv[2]);
const { time: duration } = pieces.at(-1);

// The recording has its carriage returns already, and answers to its queries must not be echoed.
execFileSync('stty', ['raw', '-echo'], { stdio: 'inherit' });
announce();

for (let started = performance.now() - duration * Number(process.argv[3]); ; started += duration) {
  for (const { time, text } of pieces) {
    const wait = started + time - performance.now();
    if (wait > 0) await sleep(wait);
    writeSync(1, text);
  }
  writeSync(1, TIDY);
}
