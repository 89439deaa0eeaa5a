// A pipeline to show for each outside session that has reported a stage or an issue. It runs while that session works.
import type { OutsideEvent } from '../../protocol/office.ts';
import { PHASES, type RunInfo, type StageInfo } from '../../protocol/runs.ts';
import { type Occupant, sessionName } from './occupants.ts';

export function outsidePipelines(events: OutsideEvent[], occupants: Occupant[]): RunInfo[] {
  const marks = new Set(events.filter(({ rung, issue }) => rung ?? issue).map(({ mark }) => mark));
  return [...marks].map((mark) => {
    const own = events.filter((event) => event.mark === mark);
    const name = sessionName(mark);
    const isRunning = occupants.some(({ source, state }) => source === name && state === 'working');
    return {
      id: name,
      request: name,
      mode: 'outside crew',
      status: isRunning ? 'running' : 'ended',
      note: '',
      folder: '',
      members: [],
      iteration: 1,
      maxIterations: 1,
      task: null,
      startedAt: own[0]!.at,
      stages: stagesIn(own, isRunning),
      issues: own.flatMap(({ issue }) => issue ?? []),
    };
  });
}

/** A stage's persona is the subagent that was last dispatched during it. */
function stagesIn(events: OutsideEvent[], isRunning: boolean): StageInfo[] {
  const stages: StageInfo[] = [];
  for (const { rung, type, agent } of events) {
    if (rung) stages.push({ persona: '', rung, state: 'done', result: null });
    else if (type === 'agent.dispatched' && stages.length > 0) stages.at(-1)!.persona = agent;
  }
  const present = stages.at(-1);
  if (!present || !isRunning) return stages;
  present.state = 'running';
  const later = PHASES.slice(PHASES.indexOf(present.rung) + 1);
  return [...stages, ...later.map((rung): StageInfo => ({ persona: '', rung, state: 'waiting', result: null }))];
}
