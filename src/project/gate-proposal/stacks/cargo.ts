// How a Rust package or workspace is tested.
import { type Finder, isInstalled, selfIgnoring, tableOf, withoutNewLock } from './component.ts';

export const findCargo: Finder = (place) => {
  const { repo, dir, env } = place;
  if (!repo.has(dir, 'Cargo.toml')) return undefined;
  const workspace = tableOf(repo.read(dir, 'Cargo.toml'), 'workspace');
  const isWhole = workspace.has('members') && !workspace.has('default-members');
  const hasTests =
    dir === '.' || repo.below(dir).some((path) => path.endsWith('.rs') && /test\]/.test(repo.read(dir, path)));
  return {
    manifest: 'Cargo.toml',
    prepare: selfIgnoring(place, 'target'),
    tests: hasTests ? [isWhole ? 'cargo test --workspace' : 'cargo test'] : [],
    checks: [],
    setup: withoutNewLock(place, 'Cargo.lock', 'Cargo.toml'),
    run: (words) => (words[1] !== 'nextest' || isInstalled('cargo-nextest', env) ? words : undefined),
  };
};
