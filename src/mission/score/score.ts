// Computes the Coordination Score: how much of what each stage handed on the later stages cite.
import { plural } from '../../protocol/text.ts';
import { type Agent, type Flag, readAgents } from './agents.ts';
import { Folder } from './folder.ts';
import type { Judgement } from './judgements.ts';
import { isEarlierStage } from './writers.ts';

/** Each band, with its lowest score. */
const BANDS = [
  [90, 'Healthy'],
  [70, 'Normal'],
  [50, 'Suspicious'],
  [0, 'Theater'],
] as const;
/** These personas start from the request, and need no other input. */
const STARTERS = ['planner', 'thinker'];
const ORPHAN_PERCENT = 20;

interface Addressed {
  agent: string;
  anchor: string;
  addressed_to: string[];
}

/** The keys are those of the report's JSON block, which other tools read. */
export interface Score {
  score: number;
  band: (typeof BANDS)[number][1];
  possible_edges: number;
  actual_edges: number;
  gaps: Addressed[];
  fabrications: { kind: 'ABSENT_ANCHOR' | 'MISSING_IN_CODE'; agent: string | null; anchor: string; detail: string }[];
  orphans: { agent: string; reason: string }[];
  /** Outputs addressed to a persona that had no later turn in which to cite them. */
  unscored: Addressed[];
  flags: Flag[];
  code_verifications: Judgement[];
  agents: Record<string, { citations_in: number; citations_out: number; outputs: number; hr_compliant: boolean }>;
}

/** Source paths resolve in `root`. docs/score.md states every rule. */
export function scoreFolder(dir: string, root: string): Score {
  const { agents, flags } = readAgents(new Folder(dir, root));
  const citers = new Map<string, number>();
  for (const { inputs } of agents.values()) for (const key of inputs) citers.set(key, (citers.get(key) ?? 0) + 1);

  const tallies = [...agents.values()].map((agent) => ({ agent, outputs: traceOutputs(agent, agents, citers) }));
  const outputs = tallies.flatMap((tally) => tally.outputs);
  const possible = sum(outputs.map(({ due }) => due.length));
  const actual = sum(outputs.map(({ taken }) => taken));
  const score = Math.round((100 * actual) / Math.max(possible, 1));
  const count = (kind: Flag['flag']) => flags.filter(({ flag }) => flag === kind).length;
  const real = sum(outputs.map(({ taken, isInvented }) => (isInvented ? 0 : taken)));
  // The number also counts invented anchors that two agents cite, so the band counts only real anchors.
  const band = bandOf(Math.round((100 * real) / Math.max(possible + count('MISSING_FILE'), 1)));
  return {
    score,
    band: count('FABRICATION') + count('MISSING_FILE') > 0 ? worstBand(band, 'Normal') : band,
    possible_edges: possible,
    actual_edges: actual,
    gaps: outputs.flatMap(({ what, due, taken }) => (due.length > 0 && !taken ? { ...what, addressed_to: due } : [])),
    fabrications: flags.flatMap(({ flag, agent, anchor = '', file, line, detail }) =>
      flag === 'FABRICATION' ? { kind: 'ABSENT_ANCHOR', agent, anchor, detail: `${file}:${line}: ${detail}` } : [],
    ),
    orphans: tallies.flatMap(({ agent, outputs }) => {
      const reason = orphanReason(agent, outputs);
      return reason ? { agent: agent.name, reason } : [];
    }),
    unscored: outputs.flatMap(({ what, absent }) => (absent.length > 0 ? { ...what, addressed_to: absent } : [])),
    flags,
    code_verifications: [],
    agents: Object.fromEntries(
      tallies.map(({ agent, outputs }) => [
        agent.name,
        {
          citations_in: sum(outputs.map(({ citations }) => citations)),
          citations_out: agent.inputs.size,
          outputs: outputs.length,
          hr_compliant: agent.isCompliant,
        },
      ]),
    ),
  };
}

export function worstBand(...bands: Score['band'][]): Score['band'] {
  return BANDS.findLast(([, band]) => bands.includes(band))![1];
}

const bandOf = (percent: number) => BANDS.find(([lowest]) => percent >= lowest)![1];

export function describeScore({ score, band, actual_edges, possible_edges, fabrications, gaps }: Score): string {
  const faults = `${plural(fabrications.length, 'fabrication')}, ${plural(gaps.length, 'gap')}`;
  return `${score}% — ${band} (${actual_edges}/${possible_edges} edges, ${faults})`;
}

/** For each output: who should cite it (`due`), how many of those did (`taken`), and all citations by others. */
function traceOutputs({ name, inputs, outputs }: Agent, agents: Map<string, Agent>, citers: Map<string, number>) {
  return [...outputs].map(([key, { anchor, recipients, isInvented }]) => {
    const cites = (recipient: string) => agents.get(recipient)?.inputs.has(key);
    // An earlier stage is known to have run again only if it cites the output.
    const hadTurn = (recipient: string) =>
      cites(recipient) || (agents.has(recipient) && !isEarlierStage(recipient, name));
    const others = [...recipients].filter((recipient) => recipient !== name && recipient !== 'user');
    return {
      what: { agent: name, anchor },
      isInvented,
      due: others.filter(hadTurn),
      absent: others.filter((recipient) => !hadTurn(recipient)),
      taken: others.filter(cites).length,
      citations: (citers.get(key) ?? 0) - Number(inputs.has(key)),
    };
  });
}

function orphanReason(agent: Agent, outputs: ReturnType<typeof traceOutputs>): string | undefined {
  if (agent.isCompliant && !agent.listsInputs && !STARTERS.includes(agent.name)) return 'It lists no inputs.';
  // The last agent has nobody to hand to, so none of its outputs count here.
  const handed = outputs.filter(({ due }) => due.length > 0);
  const cited = handed.filter(({ citations }) => citations > 0).length;
  const isIgnored = handed.length >= 2 && 100 * cited < ORPHAN_PERCENT * handed.length;
  return isIgnored ? `Others cite ${cited} of its ${handed.length} outputs.` : undefined;
}

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);
