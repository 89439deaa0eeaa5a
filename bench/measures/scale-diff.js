import { pssBytes } from '../harness/processes.js';
import { DIFF_LINES, markerOf, openBigCard, timeKey } from '../loads/diff.js';
import { besideATenth } from '../probes/scale.js';
import { look } from '../probes/views.js';

const things = `${DIFF_LINES.toLocaleString('en')} changed lines`;

export default {
  figures: { view: `${things}: opening the diff, ms`, memory: `${things}: memory, MB` },
  crewOnly: true,
  against: 'a tenth as many',
  rounds: 1,
  run: (session) => besideATenth(session, DIFF_LINES, take),
};

async function take(session, lines) {
  await openBigCard(session, lines);
  const view = await timeKey(session.terminal, 'v', markerOf(40), 'the diff');
  await look();
  return { view, memory: pssBytes(session.ownPids()) / 1e6 };
}
