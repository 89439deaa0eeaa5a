// How a Ruby project is installed and tested.
import { type Finder, selfIgnoring, withoutNewLock } from './component.ts';

export const findRuby: Finder = (place) => {
  const { repo, dir } = place;
  if (!repo.has(dir, 'Gemfile')) return undefined;
  const files = repo.below(dir);
  const has = (pattern: RegExp) => files.some((path) => pattern.test(path));
  const gems = files.filter((path) => /^(Gemfile(\.lock)?|[^/]+\.gemspec)$/.test(path));
  const uses = (gem: string) => gems.some((path) => repo.read(dir, path).includes(gem));
  const minitest = repo.has(dir, 'bin/rails') ? 'rails test' : repo.has(dir, 'Rakefile') && 'rake test';
  const tests = [has(/^spec\/.*_spec\.rb$/) && uses('rspec') && 'rspec', has(/^(test|spec)\/.*\.rb$/) && minitest];
  // Bare `rake` runs the default task, which may do anything.
  const defaultTask = /^.*\bdefault\b.*$/m.exec(repo.read(dir, 'Rakefile'))?.[0] ?? '';
  const isRakeSafe = !/correct|fix|format|release|install/.test(defaultTask);
  const noLock = withoutNewLock(place, 'Gemfile.lock', 'Gemfile');
  const frozen = repo.hasLock(dir, 'Gemfile.lock', 'Gemfile') ? 'BUNDLE_FROZEN=true ' : '';
  return {
    manifest: 'Gemfile',
    // Without a path, Bundler would install among the person's own gems.
    prepare: [
      ...selfIgnoring(place, '.bundle/gems'),
      [...noLock, `BUNDLE_PATH=.bundle/gems ${frozen}bundle install`].join(' && '),
    ],
    setup: [...noLock, 'export BUNDLE_PATH=.bundle/gems'],
    tests: tests.filter((command) => typeof command === 'string'),
    checks: repo.has(dir, '.rubocop.yml') && uses('rubocop') && !place.ci ? ['rubocop'] : [],
    run: (words) => (words.join(' ') === 'rake' && !isRakeSafe ? undefined : ['bundle', 'exec', ...words]),
  };
};
