import { type Finder, isInstalled, selfIgnoring, withoutNewLock } from './component.ts';
import { tableOf } from './toml.ts';

export const findCargo: Finder = (place) => {
  const { checkout, dir, env } = place;
  if (!checkout.has(dir, 'Cargo.toml')) return [];
  const workspace = tableOf(checkout.read(dir, 'Cargo.toml'), 'workspace');
  const isWhole = workspace.has('members') && !workspace.has('default-members');
  const hasTests =
    dir === '.' || checkout.below(dir).some((path) => path.endsWith('.rs') && /test\]/.test(checkout.read(dir, path)));
  return [
    {
      stack: 'cargo',
      dir,
      manifest: 'Cargo.toml',
      prepare: selfIgnoring(place, 'target'),
      tests: hasTests ? [isWhole ? 'cargo test --workspace' : 'cargo test'] : [],
      checks: [],
      setup: withoutNewLock(place, 'Cargo.lock', 'Cargo.toml'),
      run: (words) => (words[1] !== 'nextest' || isInstalled('cargo-nextest', env) ? words : undefined),
    },
  ];
};
