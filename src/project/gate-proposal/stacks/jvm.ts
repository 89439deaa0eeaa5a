// How a Maven or Gradle project is tested.
import { posix } from 'node:path';
import { findExecutable } from '../../../base/executables.ts';
import { type Finder, type SearchPlace, selfIgnoring } from './component.ts';

const MANIFESTS = ['pom.xml', 'settings.gradle.kts', 'settings.gradle', 'build.gradle.kts', 'build.gradle'];

export const findJvm: Finder = (place) => {
  const { repo, dir } = place;
  const manifest = MANIFESTS.find((name) => repo.has(dir, name));
  if (!manifest) return undefined;
  const isMaven = manifest === 'pom.xml';
  const files = repo.below(dir);
  const hasTests = dir === '.' || files.some((path) => /(^|\/)src\/\w*[tT]est\//.test(path));
  const outputs = files
    .filter((path) => /(^|\/)(pom\.xml|build\.gradle(\.kts)?)$/.test(path) && !/(^|\/)src\//.test(path))
    .map((path) => posix.join(posix.dirname(path), path.endsWith('.xml') ? 'target' : 'build'))
    .filter((output) => !files.some((path) => path.startsWith(`${output}/`)));
  const prepare = selfIgnoring(place, ...outputs, ...(isMaven ? [] : ['.gradle']));
  return {
    manifest,
    prepare,
    tests: hasTests ? [isMaven ? 'mvn -B verify' : 'gradle check'] : [],
    onlyTests: isMaven ? 'mvn -B test' : 'gradle test',
    checks: [],
    run: ([program, ...args]) => [
      ...programFor(place, /mvn/.test(program!) ? 'mvn' : 'gradle'),
      // `clean` would remove the .gitignore files that `prepare` wrote.
      ...args.filter((arg) => arg !== 'clean' || prepare.length === 0),
    ],
  };
};

function programFor({ repo, dir }: SearchPlace, name: string): string[] {
  const wrapper = `./${name}w`;
  if (!repo.has(dir, wrapper)) return [name];
  // A wrapper that was committed from Windows is not executable.
  return findExecutable(wrapper, {}, posix.join(repo.root, dir)) ? [wrapper] : ['sh', wrapper];
}
