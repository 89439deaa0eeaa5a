import { constants } from 'node:os';
import { describeMachine } from './harness/machine.js';
import { removeScratch } from './harness/scratch.js';
import { closeSessions } from './harness/session.js';
import { measures } from './measures/index.js';
import { readOptions, select, usage } from './options.js';
import { formatReport } from './report.js';
import { runRounds } from './rounds.js';
import { findSubjects } from './subjects/index.js';
import { installPackage } from './subjects/package.js';

async function main() {
  const options = readOptions(process.argv.slice(2));
  if (options.help) return console.log(usage(measures));
  if (process.platform !== 'linux') throw new Error('The benchmark reads /proc, so it runs only on Linux.');

  const chosen = select('measure', measures, options.only);
  process.env.CREW_BIN ??= installPackage();
  const subjects = select('subject', await findSubjects(), options.subjects);
  const started = performance.now();
  const results = await runRounds(chosen, subjects, options.rounds);
  const report = {
    machine: describeMachine(),
    subjects: subjects.map(({ name, kind, version }) => ({ name, kind, version })),
    seconds: Math.round((performance.now() - started) / 1000),
    measures: results,
  };
  console.log(options.json ? JSON.stringify(report, null, 2) : formatReport(report));
  if (results.some(({ outcomes }) => Object.values(outcomes).some(({ failure }) => failure))) process.exitCode = 1;
}

// The servers are daemons: left alone, they and their floods would outlive an interrupted run.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => closeSessions().finally(() => process.exit(128 + constants.signals[signal])));
}
process.on('exit', removeScratch);

try {
  await main();
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
