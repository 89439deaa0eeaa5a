// How a Go module is tested.
import { type Finder, isInstalled } from './component.ts';

export const findGo: Finder = ({ repo, dir, env }) => {
  if (!repo.has(dir, 'go.mod')) return undefined;
  const hasTests = dir === '.' || repo.below(dir).some((path) => path.endsWith('_test.go'));
  return {
    manifest: 'go.mod',
    prepare: [],
    tests: hasTests ? ['go test ./...'] : [],
    checks: ['go vet ./...'],
    run: (words) => (words[0] === 'go' || isInstalled(words[0]!, env) ? words : undefined),
  };
};
