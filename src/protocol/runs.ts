// A pipeline, which `crew do` starts, as commands and views see it. In code and in JSON it is called a run.
export const PHASES = ['PLAN', 'DESIGN', 'DEV', 'QA', 'REVIEW', 'SHIP'] as const;
export type Phase = (typeof PHASES)[number];

export const ROOMS = ['meeting', 'qa-lab', 'secops', 'think-tank', 'field'] as const;
export type Room = (typeof ROOMS)[number];

/** Most severe first. */
export const SEVERITIES = ['critical', 'blocking', 'high', 'medium', 'low', 'nit', 'fyi'] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Issue {
  persona: string;
  severity: Severity;
  title: string;
}

export interface StageInfo {
  persona: string;
  rung: Phase;
  state: 'waiting' | 'running' | 'done' | 'failed' | 'skipped';
  /** Such as REVISE or 82, from its latest document. */
  result: string | null;
  /** Set once the stage has handed in its document. */
  document?: string;
}

/** One request on its way through a mode's stages. */
export interface RunInfo {
  id: string;
  request: string;
  mode: string;
  /** `waiting`: the person must decide on the pipeline's task. `halted`: the person must decide on the pipeline. */
  status: 'running' | 'waiting' | 'halted' | 'ended';
  /** Why it waits or has halted, or how it ended. */
  note: string;
  /** Where its documents are. */
  folder: string;
  stages: StageInfo[];
  /** The members that work on the current stage. */
  members: string[];
  iteration: number;
  maxIterations: number;
  task: string | null;
  /** The findings in its latest documents, worst first. */
  issues: Issue[];
  /** The pipeline has halted on a challenger's verdict. */
  isChallenged?: boolean;
  /** The pipeline has halted on a challenger's verdict or a low score, and `proceed --accept` lets it go on. */
  mayOverrule?: boolean;
  /** In milliseconds since 1970. */
  startedAt: number;
}

/** Whether a failed stage was later run again by the same persona, and passed. */
export function isMended({ stages }: RunInfo, { persona, state }: StageInfo): boolean {
  return state === 'failed' && stages.findLast((later) => later.persona === persona)!.state === 'done';
}

export function hasEndedBadly(run: RunInfo): boolean {
  return run.status === 'ended' && run.stages.some((stage) => stage.state === 'failed' && !isMended(run, stage));
}
