import { realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { writeGenerated } from '../../base/backup.ts';
import { resolveLinks } from '../../base/inside.ts';
import { hasTerminal } from '../../base/stdio.ts';
import { checkPlan, describeFindings, requireSound } from '../../mission/maps/check.ts';
import { correctLines } from '../../mission/maps/correct-lines.ts';
import { type Draft, writeDrafts } from '../../mission/maps/drafts.ts';
import { describeProposal, proposalsOf } from '../../mission/maps/propose.ts';
import { findSymbols } from '../../mission/maps/symbols.ts';
import { findCheckout, type Project } from '../../project/project.ts';
import { CrewError, codeOf, EXIT } from '../../protocol/errors.ts';
import { table } from '../../protocol/table.ts';
import { oneLine, plural } from '../../protocol/text.ts';
import { errorsIn, type PlanMap } from '../../tasks/plans/map.ts';
import { openPlanFile, type Plan, planAround, plansOf } from '../../tasks/plans/plan.ts';
import { openRepository, type Repository } from '../../tasks/task.ts';
import type { Caller } from '../who.ts';
import type { LocalHandlers } from './context.ts';
import { showPlan } from './plan.ts';

export const mapHandlers = {
  plan: showPlan,

  'map check'({ file }, { project }) {
    const plan = openPlanFile(file, checkoutHere(project));
    const findings = checkPlan(plan, checkoutHere(project));
    const errors = errorsIn(findings).length;
    const nodes = plan.maps.reduce((sum, { parts }) => sum + parts.size, 0);
    const counts = [plural(nodes, 'node'), plural(errors, 'error'), plural(findings.length - errors, 'warning')];
    return {
      value: { ok: errors === 0, nodes, findings },
      out: `${describeFindings(findings)}${plan.name}: ${counts.join(', ')}\n`,
      exitCode: errors > 0 ? EXIT.failed : 0,
    };
  },

  'map verify'({ file, dryRun }, { project, caller }) {
    if (!dryRun) requireWriter(caller, 'Give --dry-run.');
    const map = requireSound(openPlanFile(file, checkoutHere(project))).maps.find(isFeature);
    if (!map) throw new CrewError(`${file} holds no feature map, and only those have symbols.`);
    const sightings = findSymbols(map.parts.values(), checkoutHere(project));
    const moved = sightings.filter(({ symbol, line }) => line && line !== symbol.line);
    const missing = sightings.filter(({ problem }) => problem);
    if (moved.length > 0 && !dryRun) correctLines(map.path, moved);
    const rows = [
      ...moved.map(({ part, symbol, line }) => ['moved', part.id, `${symbol.name} is at ${symbol.file}:${line}`]),
      ...missing.map(({ part, problem }) => ['missing', part.id, problem!]),
    ];
    const symbols = sightings.map(({ part, symbol: { name, file, line: stated }, line, problem }) => {
      return { part: part.id, name, file, stated: stated ?? null, line: line ?? null, problem };
    });
    const found = `Found ${sightings.length - missing.length} of ${plural(sightings.length, 'symbol')}`;
    return {
      value: { ok: missing.length === 0, symbols },
      out: `${table(rows)}${found}; ${dryRun ? 'would correct' : 'corrected'} ${plural(moved.length, 'line')}.\n`,
      exitCode: missing.length > 0 ? EXIT.failed : 0,
    };
  },

  async 'map render'(
    { file, output = '-', format = output.endsWith('.mmd') ? 'mermaid' : 'html' },
    { project, caller },
  ) {
    const plan = requireSound(openPlanFile(file, checkoutHere(project)));
    const [map, ...others] = plan.maps;
    if (!map || others.length > 0)
      throw new CrewError(
        `Give one map. ${file} has ${plan.maps.map(({ path }) => relative('.', path)).join(', ') || 'none'}.`,
      );
    if (output === '-' && format === 'html' && hasTerminal())
      throw new CrewError('A page is of no use in a terminal. Give a file with -o.');
    if (output !== '-') requireWriter(caller, 'Leave out -o.');
    if ([plan.path, map.path].includes(resolveLinks(resolve(output))))
      throw new CrewError(`${output} is the map itself. Give another file.`);
    if (/\.jsonc?$/i.test(resolveLinks(resolve(output))))
      throw new CrewError(`${output} is a name for a map, not for its drawing. Give one that ends in .html or .mmd.`);
    // The layout library is set up only here.
    const { render } = await import('../../mission/maps/render/index.ts');
    const text = render(planAround(map, checkoutHere(project)) ?? plan, map, format);
    if (output === '-') return { value: { format, text }, out: text };
    let backup: string | undefined;
    try {
      backup = writeGenerated(project, output, text);
    } catch (error) {
      throw new CrewError(`Cannot write ${output} (${codeOf(error)}). Check that its folder exists and is yours.`);
    }
    const note = backup && `The file that was there is kept as ${backup}.`;
    return { value: { format, path: resolve(output) }, out: `${oneLine(output)}\n`, note };
  },

  async 'map tasks'({ file, ...options }, { project, caller }) {
    if (!options.dryRun) requireWriter(caller, 'Give --dry-run.');
    const repository = openRepository(project);
    const plans = plansNamed(repository, file).filter(({ maps }) => maps.some(isFeature));
    const drafts: Draft[] = [];
    for (const plan of plans)
      drafts.push(...(await writeDrafts(repository, plan, plan.maps.find(isFeature)!, options)));
    const listed = plansOf(repository).map(({ path }) => path);
    const withheld = drafts.filter(({ state }) => state === 'withheld').length;
    const notes = [
      plans.length === 0 && 'There is no feature map, so nothing says which files a task would change.',
      plans.some(({ path }) => !listed.includes(path)) &&
        `No plan.json in ${repository.config.plansDir} lists this map, so workers will not be shown their parts.`,
      withheld > 0 && `${plural(withheld, 'part')} withheld. Settle them in the map, then run this again.`,
    ];
    return {
      value: drafts,
      out: drafts.map(describeDraft).join(''),
      note: notes.filter(Boolean).join('\n'),
      exitCode: withheld > 0 ? EXIT.failed : 0,
    };
  },

  'map propose'({ file }, { project }) {
    const proposals = proposalsOf(plansNamed(openRepository(project), file));
    const lines = proposals.map((proposal) => `- ${describeProposal(proposal)}\n`).join('');
    return {
      value: proposals,
      out: lines && `## Graph writes proposed\n\n${lines}`,
      note: lines ? '' : 'Nothing is settled yet.',
    };
  },
} satisfies Partial<LocalHandlers>;

const isFeature = ({ layer }: PlanMap) => layer === 'feature';

/** In a worktree, the code there is the code that is meant. */
function checkoutHere(project: Project): string {
  return findCheckout(realpathSync(process.cwd()))?.dir ?? project.root;
}

/** A map that belongs to a plan stands for that plan, whose other maps may hold questions on its parts. */
function plansNamed(repository: Repository, file: string | undefined): Plan[] {
  const plans = plansOf(repository);
  if (file === undefined) return plans.map(requireSound);
  const named = openPlanFile(file, repository.project.root);
  return [requireSound(plans.find((plan) => [plan, ...plan.maps].some(({ path }) => path === named.path)) ?? named)];
}

function requireWriter({ mayWrite }: Caller, wayOut: string): void {
  if (!mayWrite) throw new CrewError(`A tester or a read-only member cannot write files. ${wayOut}`, 'failed');
}

function describeDraft({ state, task, title, part, unresolved, circular }: Draft): string {
  const notes = [...unresolved, ...circular.map((other) => `it and ${other} need each other, so it does not wait`)];
  const head = `${state.padEnd(12)}${task ? `${task} ` : ''}${title} (${part})\n`;
  return head + notes.map((note) => `${' '.repeat(14)}${oneLine(note, 2000)}\n`).join('');
}
