// Adapts a CI command for a gate: which of its options and variables stay.
import { quote } from 'shlex';
import { unquote } from '../../../base/shell-syntax.ts';
import type { RepoFiles } from '../repo-files.ts';
import { plainLineOf, type Variables } from './shell.ts';

/** For each program, the options to drop: those without a value, and those with a value. */
const NEEDLESS: [program: RegExp, alone: RegExp, withValue?: RegExp][] = [
  [
    /^(vitest|jest|mocha|ava|bun test|react-scripts test|craco test)\b/,
    /^(--coverage\b.*|--watch(All)?(=true)?|--ui|watch|-u|--updateSnapshot|--update|--reporters?=.*junit)$/,
    /^--(shard|outputFile\S*?)$/,
  ],
  [
    /^py\.?test\b/,
    /^--(cov-append|cov-branch|no-cov-on-fail|codecov)$/,
    /^(--(cov|cov-\w[\w-]*|junit-?xml|html|numprocesses|dist|splits|group)|-n)$/,
  ],
  [/^go test\b/, /^--?(json|cover)$/, /^--?cover(profile|mode|pkg)$/],
  [/^(mvnw?|gradlew?)\b/, /^(--scan|-X|--debug|(coveralls|sonar|publish)\S*|\S+:sonar)$/],
];

/** Runtimes and frameworks read these variables, so they count even if no source file names them. */
const OF_RUNTIMES =
  /^(TZ|NODE_ENV|NODE_OPTIONS|RAILS_ENV|RACK_ENV|DJANGO_SETTINGS_MODULE|PYTHONPATH|CGO_ENABLED|GOEXPERIMENT)$/;
/** Variables that belong to CI. Outside CI, a service's address or login could lead to the person's database. */
const OF_CI =
  /^(CI|OS|PATH|HOME|LANG|CARGO.*|RUST.*|GITHUB_.*|PYTHON|.*[a-z].*)$|TOKEN|SECRET|PASS|USER|URL|URI|DSN|HOST|PORT|DATABASE|COLOR|COVERAGE|VERSION|DIR$/;
/** These switch on tests that change the machine or the sources, or that reach the network. */
const HAS_EFFECTS = /INSTALL|UPDATE|WRITE|RECORD|BLESS|LIVE|NETWORK/;

/** Drops the options for reports, shards and uploads, and turns off watch mode. */
export function adaptForGate(words: string[]): string[] {
  const text = plainLineOf(words);
  const [, alone, withValue] = NEEDLESS.find(([program]) => program.test(text)) ?? [];
  const kept: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const [option, value] = unquote(words[at]!).split('=');
    if (withValue?.test(option!)) at += Number(value === undefined && /^[^-]/.test(words[at + 1] ?? ''));
    else if (!alone?.test(words[at]!)) kept.push(words[at]!);
  }
  // `mvn install` would put the task's code in the person's ~/.m2.
  if (/^mvnw? /.test(text)) return kept.map((word) => (word === 'install' || word === 'deploy' ? 'verify' : word));
  if (/^ng test(?!.*watch)/.test(text)) return [...kept, '--watch=false'];
  if (/^karma start(?!.*single)/.test(text)) return [...kept, '--single-run'];
  return kept;
}

/** The report files and folders that a command writes, by its wrappers and its line. */
export function reportsOf(wrappers: string[], text: string): string[] {
  const named = / --?(?:coverprofile|junit-?xml|outputFile\S*?)[= ](\S+)/.exec(text)?.[1];
  const hasCoverage = / --coverage(?!=false)/.test(text) || wrappers.includes('c8') || wrappers.includes('nyc');
  return [named, hasCoverage && 'coverage/', wrappers.includes('nyc') && '.nyc_output/'].filter(
    (name) => typeof name === 'string',
  );
}

/** The assignments to put before a command: its inline ones, and the inherited ones that the project's code reads. */
export function variablesFor(repo: RepoFiles, env: Variables, inline: string[]): string[] {
  const isRead = (name: string) =>
    OF_RUNTIMES.test(name) ||
    (/^\w+$/.test(name) && !OF_CI.test(name) && !HAS_EFFECTS.test(name) && repo.readsVariable(name));
  const inherited = Object.entries(env).filter(
    ([name, value]) => /^[^$]+$/.test(value) && !inline.some((word) => word.startsWith(`${name}=`)) && isRead(name),
  );
  return [...inherited.map(([name, value]) => `${name}=${quote(value)}`), ...inline];
}
