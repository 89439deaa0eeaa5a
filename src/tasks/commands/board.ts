import { EXIT } from '../../protocol/errors.ts';
import { lines, table } from '../../protocol/table.ts';
import { describeConflict } from '../../protocol/tasks.ts';
import { writeBoard } from '../board/board-file.ts';
import { readBoard } from '../board/board-index.ts';
import { taskCommand } from './shared/context.ts';

export default taskCommand({
  summary: 'List the tasks, and write BOARD.md',
  topic: 'Tasks',
  params: {},
  isRepeatable: true,
  isTool: true,

  run(_, context) {
    const { infos, conflicts, faults } = readBoard(context);
    const warnings = conflicts.map(describeConflict);
    writeBoard(context, infos, warnings);
    const rows = infos.map(({ id, title, status, merged, note }) => [
      id,
      merged ? `${status}, merged` : status,
      title.slice(0, 60),
      note,
    ]);
    const empty = rows.length + faults.length === 0 ? 'No tasks. Write one with crew spec TITLE.' : '';
    const board = rows.length > 0 ? table([['ID', 'STATUS', 'TASK', ''], ...rows]) : '';
    return {
      value: infos,
      out: board + lines(warnings.map((text) => `! ${text}`)),
      note: faults.join('\n') || empty,
      exitCode: faults.length > 0 ? EXIT.failed : 0,
    };
  },
});
