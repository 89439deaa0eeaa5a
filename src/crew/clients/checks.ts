/** The usual ways to run a project's own checks, which `normal` permissions let run unasked. */
export const CHECKS = [
  ...['npm', 'pnpm', 'yarn'].flatMap((tool) =>
    ['test', 'run test', 'run lint', 'run typecheck'].map((task) => `${tool} ${task}`),
  ),
  ...['cargo test', 'cargo check', 'cargo clippy', 'go test', 'go vet', 'pytest', 'make test', 'make check'],
];

/** All that `normal` permissions let run unasked, with any arguments. */
export const UNASKED_COMMANDS = [
  ...['message', 'list', 'inbox', 'wait', 'mission'].map((name) => `crew ${name}`),
  ...CHECKS,
];
