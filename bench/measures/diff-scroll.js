import { setTimeout as sleep } from 'node:timers/promises';
import { percentile } from '../harness/statistics.js';
import { DIFF_LINES, markerOf, openBigCard, timeKey } from '../loads/diff.js';

const FRAME_MS = 1000 / 60;
/** By this line the cursor is at the bottom, so that each key moves every row. */
const FIRST_LINE = 60;
/** The rows that are shown below the cursor. The last of them is the one that a key brings onto the screen. */
const MARGIN = 3;
const TIMED_KEYS = 400;
/** The file's heading and the hunk's. */
const HEADINGS = 2;

export default {
  figures: { time: `Scrolling a diff of ${DIFF_LINES.toLocaleString('en')} changed lines, key to frame, p99, ms` },
  crewOnly: true,
  against: 'a frame at 60 Hz',
  async run(session) {
    await openBigCard(session);
    const { terminal } = session;
    await timeKey(terminal, 'v', markerOf(1), 'the diff');
    await timeKey(terminal, 'j'.repeat(FIRST_LINE + HEADINGS - 1), markerOf(FIRST_LINE + MARGIN), 'the first scroll');
    const times = [];
    for (let line = FIRST_LINE + 1; line <= FIRST_LINE + TIMED_KEYS; line++) {
      // About the rate of a held key.
      await sleep(20);
      times.push(await timeKey(terminal, 'j', markerOf(line + MARGIN), `line ${line}`));
    }
    return { time: percentile(times, 99), baseline: FRAME_MS };
  },
};
