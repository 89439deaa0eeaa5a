// The `config` section of `crew init`: writes the configuration, with a gate that has been tried.
import { basename, join } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { readText, replaceFile } from '../base/files.ts';
import { commitOf } from '../base/git.ts';
import { writablePath } from '../base/inside.ts';
import { CONFIG_FILE, checkConfig, inspectConfig, UNSET } from '../project/config/config.ts';
import { configSchema } from '../project/config/json-schema.ts';
import type { Config } from '../project/config/shape.ts';
import { gateFlawOf, type Proposal, proposeChecks, proposeGates } from '../project/gate-proposal/propose.ts';
import { escapeControls, summarize } from '../protocol/text.ts';
import { allow } from '../tasks/allow.ts';
import type { Repository } from '../tasks/task.ts';
import { accept, isBlind, markGateBlind, markUnseen } from '../tasks/trust.ts';
import { detectBase, detectConvention } from './detect.ts';
import { bestOf, endOfFailure, type Trial, tryGates } from './gate-trial.ts';
import type { Setup } from './sections.ts';

const SCHEMA_FILE = '.claude/crew/config.schema.json';
const ONLY_CHECKS = 'verify is not set, so a task needs a change that one of the checks covers.';

interface GateChoice {
  gate?: Proposal;
  checks?: Checks;
  report: string;
}

type Checks = Config['checks'];

interface Offer {
  gates: Proposal[];
  checks: Checks;
  /** What is wrong with the configured gate, which the offered gates would replace. */
  flaw?: string;
}

/** Writes the configuration. An existing file is left alone, unless its gate is missing or proves too little. */
export async function installConfig(setup: Setup): Promise<string> {
  const allowed: string[] = [];
  const mayAllow = async (needs: string[]) => (await setup.mayAllow(needs)) && allowed.push(...needs) > 0;
  const report = await installGate({ ...setup, mayAllow });
  if (allowed.length === 0) return report;
  return `${report}\nIts commands needed ${allow(setup.project, allowed).join(', ')}, which sandbox there now allows.`;
}

async function installGate(setup: Setup): Promise<string> {
  const { project } = setup;
  const { root } = project;
  replaceFile(writablePath(root, SCHEMA_FILE), `${JSON.stringify(configSchema, null, 2)}\n`);
  const { config, exists, faults } = inspectConfig(project);
  if (!exists) return writeConfig(setup);
  if (faults.length > 0) return '';
  if (!config.verify && config.checks.length === 0) return fillInGate(setup, { project, config });
  const flaw = gateFlawOf(root, process.env, config);
  if (flaw) return fillInGate(setup, { project, config }, flaw);
  if (!isBlind(project, config.verify)) return '';
  const { prepare, verify } = config;
  const tests = proposeGates(root, process.env).find((proposal) => proposal.verify === verify)?.tests ?? [verify];
  const gate = { prepare, verify, tests, source: CONFIG_FILE };
  return (await findGate(setup, { project, config }, { gates: [gate], checks: [] })).report;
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
  const offer = { gates, checks: proposeChecks(root, process.env) };
  const { gate, checks = [], report } = await findGate(setup, { project, config: checkConfig(draft).config }, offer);
  const prepare = (gate ?? gates[0])?.prepare ?? [];
  const config = { ...draft, verify: gate?.verify ?? UNSET, prepare, ...(checks.length > 0 && { checks }) };
  replaceFile(writablePath(root, CONFIG_FILE), `${JSON.stringify(config, null, 2)}\n`);
  return `Wrote ${CONFIG_FILE}. ${report}`;
}

async function fillInGate(setup: Setup, repository: Repository, flaw?: string): Promise<string> {
  const { project, config } = repository;
  const proposed = proposeGates(project.root, process.env);
  const offered = proposeChecks(project.root, process.env);
  if (proposed.length + offered.length === 0) return '';
  const isProposed = proposed.some(({ prepare }) => prepare.join('\n') === config.prepare.join('\n'));
  // Keep a `prepare` that the person wrote.
  const gates = proposed.map((gate) =>
    isProposed || !config.prepare[0] ? gate : { ...gate, prepare: config.prepare },
  );
  const { gate, checks = [], report } = await findGate(setup, repository, { gates, checks: offered, flaw });
  if (!gate && checks.length === 0) return report;
  let text = readText(join(project.root, CONFIG_FILE))!;
  const changes = { verify: gate?.verify, prepare: gate?.prepare, checks: checks.length > 0 ? checks : undefined };
  for (const [key, value] of Object.entries(changes))
    if (value)
      text = applyEdits(text, modify(text, [key], value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
  replaceFile(writablePath(project.root, CONFIG_FILE), text);
  return `Changed ${CONFIG_FILE}${flaw ? `, whose \`${config.verify}\` ran none of the project's tests` : ''}. ${report}`;
}

async function findGate(setup: Setup, repository: Repository, offer: Offer): Promise<GateChoice> {
  const { project, config } = repository;
  const { gates, checks, flaw } = offer;
  const [first] = gates;
  if (!first && checks.length === 0)
    return {
      report: 'verify is not set, because no test command was found. Set it to the command that proves a change.',
    };
  const commands = checks.map(({ command }) => command);
  const hasBase = commitOf(project.root, `refs/heads/${config.baseBranch}`);
  if (!hasBase || !(await setup.mayRun(describeOffer(offer), Boolean(flaw)))) {
    if (flaw) return { report: `! ${flaw}\nTo try that and make it the gate, run: crew init --yes` };
    markUnseen(project, [...(first ? [...first.prepare, first.verify] : []), ...commands]);
    const why = hasBase ? '' : `, since ${config.baseBranch} has no commit here`;
    const untried =
      first && `verify is \`${first.verify}\`, which was not tried${why}. It runs once you approve a task.`;
    const lines = checks.map((check) => `${describeCheck(check)}, which was not tried.`);
    return { gate: first, checks, report: [untried ?? ONLY_CHECKS, ...lines].join('\n') };
  }
  accept(project, [...gates.flatMap(({ prepare, verify, tests }) => [...prepare, verify, ...tests]), ...commands]);
  const trials = await tryGates(repository, gates, setup);
  const best = bestOf(trials);
  if (first && !best) {
    const outcome = flaw ? `! ${flaw}\nverify stays as it is` : 'verify is not set';
    return { report: `${outcome}, because ${describeFailure(trials.at(-1)!, config.baseBranch)}` };
  }
  if (best) markGateBlind(project, best.gate.verify, best.outcome === 'blind');
  const passedOver = first && trials[0] !== best && trials[0]!.outcome === 'failed';
  const tried = await tryChecks(repository, checks, best?.gate.prepare ?? [], setup);
  const lines = [
    best ? describePass(best) : ONLY_CHECKS,
    ...(passedOver ? [`\`${first.verify}\` was tried first, and did not pass.`] : []),
    ...tried.lines,
  ];
  return { gate: best?.gate, checks: tried.passed, report: lines.join('\n') };
}

/** A check that fails on the base would fail every task in its folder, so it is left out. */
async function tryChecks(repository: Repository, checks: Checks, prepare: string[], setup: Setup) {
  const passed: Checks = [];
  const lines: string[] = [];
  for (const check of checks) {
    const gate = { prepare, verify: check.command, tests: [], source: '' };
    const trial = bestOf(await tryGates(repository, [gate], setup));
    if (trial) passed.push(check);
    lines.push(
      trial
        ? `${describeCheck(check)}, which passed there.${describeDirtyFiles(trial.dirtyFiles)}`
        : `! Nothing tests ${check.paths}, because \`${check.command}\` did not pass in a fresh worktree. Mend that, and add it to checks.`,
    );
  }
  return { passed, lines };
}

function describeOffer({ gates, checks, flaw }: Offer): string {
  const indented = (commands: string[]) => commands.map((command) => `  ${command}`);
  const lines = [
    ...(flaw ? ["verify runs none of the project's tests."] : []),
    ...gates.flatMap(({ prepare, verify, source }, at) => [
      at === 0 ? `To prove a change, crew would run this, from ${source}:` : 'Or, if that does not work:',
      ...indented([...prepare, verify]),
    ]),
    ...checks.flatMap(({ paths, command }) => [`For a change in ${paths}, it would run:`, ...indented([command])]),
  ];
  return lines.map((line) => `${escapeControls(line)}\n`).join('');
}

const describeCheck = ({ paths, command }: Checks[number]) => `A change in ${paths} runs \`${command}\``;

function describeDirtyFiles(dirtyFiles: string[]): string {
  return dirtyFiles.length > 0
    ? `\n! It changes ${summarize(dirtyFiles)}, which would fail every task. Have git ignore that, and commit the change.`
    : '';
}

function describePass({ gate, outcome, dirtyFiles }: Trial): string {
  let proof = ', and failed once the sources there were spoilt.';
  if (outcome === 'unproven') proof = '. crew found no source files to spoil, so it has not seen it fail.';
  if (outcome === 'blind')
    proof =
      '.\n! It also passed with every source file spoilt, so it proves nothing. Mend verify or the tests, then run crew init again.';
  return `verify is \`${gate.verify}\`, which passed in a fresh worktree${proof}${describeDirtyFiles(dirtyFiles)}`;
}

function describeFailure(trial: Trial, base: string): string {
  const { gate, outcome } = trial;
  const command = outcome === 'unprepared' ? gate.prepare.join(' && ') : gate.verify;
  return [
    `\`${command}\` did not pass in a fresh worktree of ${base}:`,
    endOfFailure(trial),
    'A worktree has only what is committed, and the files that .worktreeinclude names.',
    ...(trial.refused
      ? [`The sandbox refused ${trial.refused.join(', ')}. To allow that: crew allow ${trial.refused.join(' ')}`]
      : []),
    'Mend the cause and run crew init again, or set verify yourself.',
  ].join('\n');
}
