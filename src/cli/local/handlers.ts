import { Records } from '../../crew/records/records.ts';
import { findProject } from '../../project/project.ts';
import { EXIT } from '../../protocol/errors.ts';
import type { Outcome } from '../../protocol/outcome.ts';
import { oneLine } from '../../protocol/text.ts';
import { runDemo } from '../../setup/demo/main.ts';
import { examine } from '../../setup/doctor.ts';
import { whoAsks } from '../who.ts';
import type { LocalHandlers, ProjectOperation } from './context.ts';
import { crewHandlers } from './crews.ts';
import { harnessHandlers } from './harness.ts';
import { leavingHandlers } from './leaving.ts';
import { mapHandlers } from './maps.ts';
import { memoryHandlers } from './memory.ts';
import { missionHandlers } from './mission.ts';
import { modeHandlers } from './modes.ts';
import { officeHandlers } from './office.ts';
import { recordHandlers } from './records.ts';

const MARKS = { ok: '✓', note: '·', fault: '✗' };

const HANDLERS: LocalHandlers = {
  ...recordHandlers,
  ...crewHandlers,
  ...memoryHandlers,
  ...mapHandlers,
  ...modeHandlers,
  ...officeHandlers,
  ...harnessHandlers,
  ...leavingHandlers,
  ...missionHandlers,

  demo: runDemo,

  async doctor(_, { project, records }) {
    const checks = await examine(project, records);
    const ok = checks.every(({ status }) => status !== 'fault');
    const width = Math.max(...checks.map(({ name }) => name.length));
    const out = checks
      .flatMap(({ status, name, detail }) =>
        detail.split('\n').map((line) => `${MARKS[status]} ${name.padEnd(width)} ${oneLine(line, 2000)}\n`),
      )
      .join('');
    return { value: { ok, checks }, out, exitCode: ok ? 0 : EXIT.failed };
  },
};

/** The operations that need only files. They start no server. */
export async function performLocally(op: ProjectOperation, args: Record<string, unknown>): Promise<Outcome> {
  const project = findProject(process.cwd(), process.env);
  const caller = await whoAsks(project, op);
  return HANDLERS[op](args as never, { project, caller, records: new Records(process.env) });
}
