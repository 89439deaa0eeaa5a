import { ask } from '../../core/ask-server.ts';
import { findProject, type Project } from '../../core/project.ts';
import { hasAgentMarker } from '../../crew/environment.ts';
import { Records } from '../../crew/records/records.ts';
import { describeInvalid, readMission, setMission } from '../../mission/record/file.ts';
import { CrewError, EXIT } from '../../protocol/errors.ts';
import { OUTSIDE_AGENT, PERSON } from '../../protocol/members.ts';
import { type LocalOperation, operation, type Results } from '../../protocol/operations.ts';
import { oneLine } from '../../protocol/text.ts';
import type { Outcome } from '../outcome.ts';
import type { LocalHandlers } from './context.ts';
import { crewHandlers } from './crews.ts';
import { examine } from './doctor.ts';
import { recordHandlers } from './records.ts';

const MARKS = { ok: '✓', note: '·', fault: '✗' };

const HANDLERS: LocalHandlers = {
  ...recordHandlers,
  ...crewHandlers,

  mission(_, { project }) {
    const { state, bytes } = readMission(project);
    if (state.kind !== 'invalid') return { out: bytes ?? '{}\n' };
    return { out: bytes, note: `crew: ${describeInvalid(state)}`, exitCode: bytes ? EXIT.failed : EXIT.usage };
  },

  async 'mission set'({ value }, { project }) {
    if (!(await whoAsks(project)).mayWrite)
      throw new CrewError('A tester or a read-only member cannot change the mission. Tell the lead.', 'failed');
    const mission = setMission(project, value);
    return { value: mission ?? {}, out: mission ? `Mission set: ${oneLine(mission.title)}\n` : 'Mission deleted.\n' };
  },

  async doctor(_, { project, records }) {
    const checks = await examine(project, records);
    const ok = checks.every(({ status }) => status !== 'fault');
    const out = checks
      .map(({ status, name, detail }) => `${MARKS[status]} ${name.padEnd(9)} ${oneLine(detail, 2000)}\n`)
      .join('');
    return { value: { ok, checks }, out, exitCode: ok ? 0 : EXIT.failed };
  },
};

/** The operations that need only files. They start no server. */
export async function performLocally(
  op: Exclude<LocalOperation, 'mcp'>,
  args: Record<string, unknown>,
): Promise<Outcome> {
  const project = findProject(process.cwd(), process.env);
  if (operation(op).personOnly && (await whoAsks(project)).kind !== 'person') {
    throw new CrewError(`Only the person may run crew ${op}. Ask them to.`, 'failed');
  }
  return HANDLERS[op](args as never, { project, records: new Records(process.env) });
}

async function whoAsks(project: Project): Promise<Results['whoami']> {
  const env = process.env as Record<string, string>;
  const isInPane = Boolean(env.CREW_TOKEN || env.CREW_AGENT);
  // A sandbox may keep us from the socket. What such a caller may write, its sandbox decides.
  const answer = isInPane
    ? await ask(project, { op: 'whoami', args: {}, env, pid: process.pid }).catch(() => undefined)
    : undefined;
  return (
    (answer?.result as Results['whoami'] | undefined) ?? {
      ...(isInPane || hasAgentMarker(env) ? OUTSIDE_AGENT : PERSON),
      mayWrite: true,
    }
  );
}
