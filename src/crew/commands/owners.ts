import { listing } from '../../protocol/table.ts';
import { serverCommand } from '../server-command.ts';

export default serverCommand({
  summary: 'Show the open assignments, and who holds which files',
  topic: 'Reports',
  params: {},
  server: 'stored',
  isRepeatable: true,
  isTool: true,

  run: (_, { app }) => app.roles.assignments.open,

  format: (assignments) =>
    listing(
      ['ID', 'WORKER', 'STATE', 'ITER', 'FILES', 'TASK'],
      assignments.map(({ id, worker, state, iterations, maxIterations, files, task }) => {
        return [id, worker, state, `${iterations}/${maxIterations}`, files.join(', '), task];
      }),
      'Nobody holds any files. A coordinator hands them out with ASSIGN.',
    ),

  withoutServer: () => [],
});
