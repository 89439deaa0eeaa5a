/** The usual ways to run a project's own checks, which `normal` permissions let run unasked. */
const CHECKS = [
  ...['npm', 'pnpm', 'yarn'].flatMap((tool) =>
    ['test', 'run test', 'run lint', 'run typecheck'].map((task) => `${tool} ${task}`),
  ),
  ...['cargo test', 'cargo check', 'cargo clippy', 'go test', 'go vet', 'pytest', 'make test', 'make check'],
];

/** All that `normal` permissions let run unasked, with any arguments. A task adds the checks that the person approved with it. */
export function unaskedCommands(taskChecks: string[] = []): string[] {
  // Clients match each command of a line by itself. Only plain words mean the same in all of their patterns.
  const approved = taskChecks.flatMap((line) => line.split(/&&|;/)).map((command) => command.trim());
  return [
    ...['message', 'list', 'inbox', 'wait', 'mission'].map((name) => `crew ${name}`),
    ...CHECKS,
    ...approved.filter((command) => /^[\w ./:=@+-]+$/.test(command)),
  ];
}
