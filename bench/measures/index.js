const NAMES = [
  'echo-quiet',
  'echo-busy',
  'echo-first-scrolling',
  'echo-first-clients',
  'echo-flood',
  'echo-loaded',
  'flood-coloured',
  'flood-hidden',
  'flood-plain',
  'flood-clients',
  'flood-compiler',
  'flood-vim',
  'flood-wide',
  'flood-long',
  'view-switch',
  'memory-64',
  'memory-16',
  'cpu-busy',
  'cpu-scrolling',
  'cpu-clients',
  'cpu-idle',
  'bytes-sent',
  'bytes-scrolling',
  'bytes-clients',
  'command-list',
  'command-screen',
  'command-message',
  'hook-event',
  'hook-scope',
  'hook-office',
  'tool-call',
  'command-attach',
  'command-dashboard',
  'view-open',
  'history-stall',
  'scale-members',
  'scale-tasks',
  'scale-messages',
  'scale-mission',
  'scale-diff',
  'task-board',
  'task-board-cold',
  'task-collisions',
  'task-gate',
  'sandbox-command',
  'task-echo',
  'task-echo-storm',
  'diff-scroll',
  'score',
  'harness',
  'map',
  'station-message',
  'station-list',
  'station-file',
];

/**
 * The measures in the report's order, each from the file of its name:
 *
 * - `run(session)` returns a number for each key of `figures`, which holds the rows' labels;
 * - `note` is printed under the tables;
 * - `rounds` lowers the default for a measure that is slow and steady;
 * - a `crewOnly` measure is compared with `against`, or else `node -e 0`, and also returns that figure: as `baseline`,
 *   or for each key, as in `timeBaseline`.
 */
export const measures = await Promise.all(
  NAMES.map(async (name) => ({ name, ...(await import(`./${name}.js`)).default })),
);
