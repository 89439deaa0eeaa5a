// The least that crew will deliver a message to: it reports its state (OSC 7501) and takes bracketed pastes.
import { announce } from './announce.js';

const report = (state) => process.stdout.write(`\x1b]7501;state=${state}\x1b\\`);
let received = 0;

process.stdin.setRawMode(true);
process.stdin.on('data', (keys) => {
  if (!keys.includes('\r')) return;
  report('working');
  setTimeout(() => {
    report('idle');
    process.stdout.write(`\rreceived ${++received}.`);
  }, 20);
});

process.stdout.write('\x1b[?2004h');
report('idle');
announce();
