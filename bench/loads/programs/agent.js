// A working agent. Like a client built on Ink, it erases and rewrites all its lines for each frame, though
// most are unchanged: a transcript that scrolls three times a second, a spinner, a progress bar and counters.
// With `scrolling`, it erases upwards and commits a line five times a second, so that the whole screen scrolls.
import { writeSync } from 'node:fs';
import { ROWS } from '../../harness/size.js';
import { colouredLine } from '../lines.js';
import { createRandom } from '../random.js';
import { announce } from './announce.js';

const isScrolling = process.argv[3] === 'scrolling';
const FRAMES_PER_SECOND = 30;
const FRAMES_PER_SCROLL = isScrolling ? 6 : 10;
const TRANSCRIPT_LINES = 9;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const BAR_CELLS = 40;

const random = createRandom(Number(process.argv[2]));
const newLine = () => colouredLine(random, random.between(60, 110));
const transcript = Array.from({ length: isScrolling ? ROWS : TRANSCRIPT_LINES }, newLine);
let tokens = 0;

function draw(frame) {
  if (frame % FRAMES_PER_SCROLL === 0) transcript.push(newLine());
  const committed = transcript.splice(0, transcript.length - TRANSCRIPT_LINES);
  tokens += random.between(1, 9);
  const filled = frame % (BAR_CELLS + 1);
  const seconds = (frame / FRAMES_PER_SECOND).toFixed(1);
  const lines = [
    ...transcript,
    `\x1b[38;2;215;119;87m${SPINNER[frame % SPINNER.length]} Working…\x1b[0m \x1b[2m(${seconds}s, esc to stop)\x1b[0m`,
    `\x1b[32m${'█'.repeat(filled)}\x1b[90m${'░'.repeat(BAR_CELLS - filled)}\x1b[0m ${filled}/${BAR_CELLS}`,
    `\x1b[38;5;244m↓ ${tokens} tokens · accept edits on\x1b[0m`,
  ];
  const drawn = frame === 0 ? 0 : lines.length;
  if (isScrolling)
    writeSync(1, `${'\x1b[2K\x1b[1A'.repeat(drawn)}\x1b[2K\x1b[G${[...committed, ...lines].join('\n')}\n`);
  else writeSync(1, (drawn ? `\x1b[${drawn}A` : '') + lines.map((line) => `\x1b[2K${line}\n`).join(''));
}

announce();
const started = performance.now();

// Frames are due by the clock, so that timer drift does not lighten the load.
function tick(frame) {
  draw(frame);
  const due = started + ((frame + 1) * 1000) / FRAMES_PER_SECOND;
  setTimeout(tick, Math.max(1, due - performance.now()), frame + 1);
}
tick(0);
