// The command `crew mission history`.
import { localCommand } from '../../project/local-command.ts';
import { count, DEFAULT_COUNT } from '../../protocol/params.ts';
import { age, listing } from '../../protocol/table.ts';
import { oneLine } from '../../protocol/text.ts';
import { stateOf } from '../record/file.ts';
import { readVersion, versionNumbers } from '../record/history.ts';

export default localCommand({
  summary: 'List the versions of the mission, the newest first',
  topic: 'Reports',
  params: { count },

  run({ count = DEFAULT_COUNT }, { project }) {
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
});
