import { withSession } from './harness/session.js';
import { median } from './harness/statistics.js';

const DEFAULT_ROUNDS = 3;

/** Takes each measure of each subject, one at a time, and reduces the rounds to medians. */
export async function runRounds(measures, subjects, rounds) {
  const roundsOf = (measure) => rounds ?? measure.rounds ?? DEFAULT_ROUNDS;
  const trials = measures.map((measure) =>
    subjects
      .filter(({ kind }) => !measure.crewOnly || kind === 'crew')
      .map((subject) => ({ measure, subject, rounds: [] })),
  );

  for (let round = 1; round <= Math.max(...measures.map(roundsOf)); round++) {
    // Subjects take a measure back to back, so that the machine's drift falls on all of them alike.
    for (const trial of shuffle(trials).flatMap(shuffle)) {
      if (round <= roundsOf(trial.measure) && !trial.failure) await take(trial, round);
    }
  }

  return measures.map((measure, index) => ({
    name: measure.name,
    crewOnly: measure.crewOnly ?? false,
    against: measure.against,
    rounds: roundsOf(measure),
    figures: measure.figures,
    note: measure.note,
    outcomes: Object.fromEntries(trials[index].map((trial) => [trial.subject.name, summarize(trial)])),
  }));
}

async function take(trial, round) {
  const { measure, subject } = trial;
  const started = performance.now();
  try {
    trial.rounds.push(await withSession(subject, measure.run));
  } catch (error) {
    trial.failure = error.message;
  }
  const status = trial.failure ? `failed: ${trial.failure}` : `${((performance.now() - started) / 1000).toFixed(1)} s`;
  console.error(`round ${round}, ${measure.name}, ${subject.name}: ${status}`);
}

// One bad round fails the measure: a median of the survivors would hide it.
function summarize({ rounds, failure }) {
  if (failure) return { failure, rounds };
  const medians = Object.keys(rounds[0]).map((key) => [key, median(rounds.map((round) => round[key]))]);
  return { medians: Object.fromEntries(medians), rounds };
}

function shuffle(items) {
  return items
    .map((item) => ({ item, rank: Math.random() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}
