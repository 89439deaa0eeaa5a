import { describeInvalid, readMission, restoreMission, setMission, stateOf } from '../../mission/record/file.ts';
import { readVersion, versionNumbers } from '../../mission/record/history.ts';
import { CrewError, EXIT } from '../../protocol/errors.ts';
import { DEFAULT_COUNT } from '../../protocol/operations/params.ts';
import { age, listing } from '../../protocol/table.ts';
import { oneLine } from '../../protocol/text.ts';
import type { Caller } from '../who.ts';
import type { LocalHandlers } from './context.ts';

export const missionHandlers = {
  mission(_, { project }) {
    const { state, bytes } = readMission(project);
    if (state.kind !== 'invalid') return { out: bytes ?? '{}\n' };
    return { out: bytes, note: `crew: ${describeInvalid(state)}`, exitCode: bytes ? EXIT.failed : EXIT.usage };
  },

  'mission set'({ value }, { project, caller }) {
    requireWriter(caller);
    const { mission, replaced } = setMission(project, value);
    if (mission) return { value: mission, out: `Mission set: ${oneLine(mission.title)}\n` };
    return {
      value: {},
      out: 'Mission deleted.\n',
      note: replaced ? `To bring it back: crew mission restore ${replaced}` : '',
    };
  },

  'mission history'({ count = DEFAULT_COUNT }, { project }) {
    const value = versionNumbers(project)
      .slice(0, count)
      .map((version) => {
        const { bytes, keptAt } = readVersion(project, version);
        const state = stateOf(project, bytes);
        const { mission, done = null, total = null } = state.kind === 'valid' ? state : {};
        return { version, keptAt, title: mission?.title ?? null, status: mission?.status ?? null, done, total };
      });
    const rows = value.map(({ version, keptAt, title, status, done, total }) => [
      String(version),
      age(keptAt),
      title === null ? '-' : `${done}/${total}`,
      oneLine(title ?? '(invalid)', 60),
      oneLine(status ?? '', 60),
    ]);
    return { value, ...listing(['VERSION', 'AGE', 'DONE', 'TITLE', 'STATUS'], rows, 'There has been no mission yet.') };
  },

  'mission restore'({ version }, { project, caller }) {
    requireWriter(caller);
    const restored = restoreMission(project, version);
    return { value: { version: restored }, out: `The mission is version ${restored} again.\n` };
  },
} satisfies Partial<LocalHandlers>;

function requireWriter({ mayWrite }: Caller): void {
  if (!mayWrite)
    throw new CrewError('A tester or a read-only member cannot change the mission. Tell the lead.', 'failed');
}
