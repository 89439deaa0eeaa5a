/** The usual ways to run a project's own checks. */
const CHECKS = ['cargo test', 'cargo check', 'cargo clippy', 'go test', 'go vet', 'pytest', 'make test', 'make check'];
const NODE_SCRIPTS = ['test', 'run test', 'run lint', 'run typecheck'];

/** Every command that `normal` permissions let run without asking, with any arguments, including a task's approved checks. */
export function allowedCommands(taskChecks: string[] = []): string[] {
  // Clients match each command of a line by itself. Only plain words mean the same in all of their patterns.
  const approved = taskChecks.flatMap((line) => line.split(/&&|;/)).map((command) => command.trim());
  return [
    ...['message', 'list', 'inbox', 'wait', 'mission'].map((name) => `crew ${name}`),
    ...['npm', 'pnpm', 'yarn'].flatMap((tool) => NODE_SCRIPTS.map((script) => `${tool} ${script}`)),
    ...CHECKS,
    ...approved.filter((command) => /^[\w ./:=@+-]+$/.test(command)),
  ];
}
