import { basename, join } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { readText, replaceFile } from '../base/files.ts';
import { commitOf } from '../base/git.ts';
import { writablePath } from '../base/inside.ts';
import { CONFIG_FILE, checkConfig, inspectConfig, UNSET } from '../project/config/config.ts';
import { configSchema } from '../project/config/json-schema.ts';
import { type Proposal, proposeGates } from '../project/gate-proposal/propose.ts';
import { summarize } from '../protocol/text.ts';
import type { Repository } from '../tasks/task.ts';
import { accept, isBlind, markBlind, markUnseen } from '../tasks/trust.ts';
import { detectBase, detectConvention } from './detect.ts';
import { bestOf, endOfFailure, type Trial, tryGates } from './gate-trial.ts';
import type { Setup } from './sections.ts';

const SCHEMA_FILE = '.claude/crew/config.schema.json';

interface Finding {
  gate?: Proposal;
  report: string;
}

/** Writes the configuration. One that exists is left alone, unless it has no gate yet or one that cannot fail. */
export async function installConfig(setup: Setup): Promise<string> {
  const { project } = setup;
  const { root } = project;
  replaceFile(writablePath(root, SCHEMA_FILE), `${JSON.stringify(configSchema, null, 2)}\n`);
  const { config, exists, faults } = inspectConfig(project);
  if (!exists) return writeConfig(setup);
  if (faults.length > 0) return '';
  if (!config.verify && config.checks.length === 0) return fillInGate(setup, { project, config });
  if (!isBlind(project, config.verify)) return '';
  const { prepare, verify } = config;
  const tests = proposeGates(root, process.env).find((proposal) => proposal.verify === verify)?.tests ?? [verify];
  const gate = { prepare, verify, tests, source: CONFIG_FILE };
  return (await findGate(setup, { project, config }, [gate])).report;
}

async function writeConfig(setup: Setup): Promise<string> {
  const { project } = setup;
  const { root } = project;
  const draft = {
    $schema: './crew/config.schema.json',
    project: basename(root),
    verify: UNSET,
    prepare: [],
    baseBranch: detectBase(root),
    commit: detectConvention(root),
    environments: { laptop: { proves: ['what verify checks'] } },
  };
  const gates = proposeGates(root, process.env);
  const { gate, report } = await findGate(setup, { project, config: checkConfig(draft).config }, gates);
  const config = { ...draft, verify: gate?.verify ?? UNSET, prepare: (gate ?? gates[0])?.prepare ?? [] };
  replaceFile(writablePath(root, CONFIG_FILE), `${JSON.stringify(config, null, 2)}\n`);
  return `Wrote ${CONFIG_FILE}. ${report}`;
}

async function fillInGate(setup: Setup, repository: Repository): Promise<string> {
  const { project, config } = repository;
  const proposed = proposeGates(project.root, process.env);
  if (proposed.length === 0) return '';
  const isProposed = proposed.some(({ prepare }) => prepare.join('\n') === config.prepare.join('\n'));
  // An install that the person has written stays.
  const gates = proposed.map((gate) =>
    isProposed || !config.prepare[0] ? gate : { ...gate, prepare: config.prepare },
  );
  const { gate, report } = await findGate(setup, repository, gates);
  if (!gate) return report;
  let text = readText(join(project.root, CONFIG_FILE))!;
  for (const key of ['verify', 'prepare'] as const)
    text = applyEdits(text, modify(text, [key], gate[key], { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
  replaceFile(writablePath(project.root, CONFIG_FILE), text);
  return `Changed ${CONFIG_FILE}. ${report}`;
}

async function findGate({ mayRun, progress }: Setup, repository: Repository, gates: Proposal[]): Promise<Finding> {
  const { project, config } = repository;
  const [first] = gates;
  if (!first)
    return {
      report: 'verify is not set, because no test command was found. Set it to the command that proves a change.',
    };
  const hasBase = commitOf(project.root, `refs/heads/${config.baseBranch}`);
  if (!hasBase || !(await mayRun(gates))) {
    markUnseen(project, [...first.prepare, first.verify]);
    const why = hasBase ? '' : `, since ${config.baseBranch} has no commit here`;
    const report = `verify is \`${first.verify}\`, which was not tried${why}. It runs once you approve a task.`;
    return { gate: first, report };
  }
  accept(
    project,
    gates.flatMap(({ prepare, verify, tests }) => [...prepare, verify, ...tests]),
  );
  const trials = await tryGates(repository, gates, progress);
  const best = bestOf(trials);
  if (!best) return { report: describeFailure(trials.at(-1)!, config.baseBranch) };
  markBlind(project, best.gate.verify, best.outcome === 'blind');
  const passedOver = trials[0] !== best && trials[0]!.outcome === 'failed';
  const lines = [describePass(best), ...(passedOver ? [`\`${first.verify}\` was tried first, and did not pass.`] : [])];
  return { gate: best.gate, report: lines.join('\n') };
}

function describePass({ gate, outcome, litter }: Trial): string {
  const proof =
    outcome === 'sound'
      ? ', and failed once the sources there were spoilt.'
      : outcome === 'unproven'
        ? '. crew found no source files to spoil, so it has not seen it fail.'
        : '.\n! It also passed with every source file spoilt, so it proves nothing. Mend verify or the tests, then run crew init again.';
  const warning = `\n! It changes ${summarize(litter)}, which would fail every task. Have git ignore that, and commit the change.`;
  return `verify is \`${gate.verify}\`, which passed in a fresh worktree${proof}${litter.length > 0 ? warning : ''}`;
}

function describeFailure(trial: Trial, base: string): string {
  const { gate, outcome } = trial;
  const command = outcome === 'unprepared' ? gate.prepare.join(' && ') : gate.verify;
  return [
    `verify is not set, because \`${command}\` did not pass in a fresh worktree of ${base}:`,
    endOfFailure(trial),
    'A worktree has only what is committed, and the files that .worktreeinclude names.',
    'Mend the cause and run crew init again, or set verify yourself.',
  ].join('\n');
}
