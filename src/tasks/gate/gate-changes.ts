// A gate runs the task's own copy of the tests and their configuration, so a diff can make it pass by weakening them.

import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { attempt } from '../../base/attempt.ts';
import { treeChanges, tryGit } from '../../base/git.ts';
import { parseLooseJson } from '../../base/json.ts';
import { patchUpTo, type Range } from '../review/changes.ts';
import type { Task } from '../task.ts';
import { disabledLines } from './disabled-lines.ts';

const TEST_FILE =
  /(^|\/)(tests?|specs?|__tests__|e2e|testdata|__snapshots__)\/|(^|\/)(test_[^/]+|tests?\.\w+)$|[._-](test|spec|cy)(-d)?\.\w+$|Tests?\.\w+$/;
const CONFIGURATION = new RegExp(
  `^(${[
    '\\.?(vitest|vite|jest|karma|playwright|cypress|ava|mocha|tap|nyc|c8|babel|eslint|oxlint|biome)([.-][\\w.-]*|rc(\\.\\w+)?|ignore)',
    '(ts|js)config.*\\.json|turbo\\.json|nx\\.json|deno\\.jsonc?|bunfig\\.toml|pnpm-workspace\\.yaml|\\.(npm|yarn)rc(\\.yml)?|(setup-?tests?|test-?setup)\\.\\w+',
    'conftest\\.py|sitecustomize\\.py|noxfile\\.py|\\.?(pytest|tox|mypy|ruff)\\.(ini|toml)|setup\\.cfg|\\.coveragerc|\\.flake8',
    '(gnu)?makefile|.*\\.mk|justfile|taskfile\\.ya?ml|rakefile|\\.rspec|\\.rubocop\\.yml|(spec|test|rails)_helper\\.rb|cmakelists\\.txt|phpunit\\.xml.*',
    'pom\\.xml|.*\\.gradle(\\.kts)?|gradle\\.properties|gradlew|mvnw|go\\.work|\\.golangci\\.\\w+|build\\.rs|nextest\\.toml|\\.?clippy\\.toml',
    'crew\\.config\\.json|\\.pre-commit-config\\.yaml|\\.?lefthook\\.ya?ml',
  ].join('|')})$`,
  'i',
);
const CONFIGURATION_FOLDER = /(^|\/)(\.github\/(workflows|actions)|\.husky|\.githooks|\.cargo|\.mvn)\//;
const SOURCE = /\.([cm]?[jt]sx?|vue|svelte|py|go|rs|java|kt|scala|rb|php|cs|swift|exs?|c|cc|cpp)$/;
const TOOLING = /(^|\/)(\.|scripts?\/|tools\/|buildSrc\/|(setup|manage)\.py$|version\.rb$|[^/]+\.config\.\w+$)/;
const MANIFEST_KEYS = ['workspaces', 'jest', 'mocha', 'ava', 'tap', 'c8', 'nyc', 'eslintConfig', 'wireit'];
/** The tables of pyproject.toml and Cargo.toml that only describe the package. */
const DESCRIPTIVE_TABLE = /^\[+(project|package|tool\.poetry\]|[^\]]*dependenc)/;
const SKIPS =
  /\b(it|test|describe|suite|context)(\.\w+)*\.(skip|only|todo|fixme)\w*\b|\b[xf](it|describe)\(|\bskip: *true|mark\.(skip|xfail)|\b(pytest|unittest)\.(skip|xfail|expectedFailure|importorskip)|[sS]kipTest\b|\b__test__ *= *False|\b(this|t|ctx)\.skip\(|\b[tb]\.Skip|#\[ignore|@(Disabled|Ignore)\b|^\s*(skip|pending)\b|^\/\/go:build/;
/** A line that gains only such a word is reported as a skip, and not also as a changed line. */
const SKIP_WORD = /\.(skip|only|todo|fixme)\b|\b[xf](?=(it|describe)\()/;
/** For tests that lie among the sources, as Rust's and doctests do. */
const INLINE_TEST = /^\s*(#\[(\w+::)?test\b|#\[cfg\(test\)\]|>>> )/;
const MAX_DIFF_BYTES = 16 * 1024 * 1024;
const MAX_LISTED = 20;

/** Code that the tests are about, as opposed to the tests, their configuration and the project's tooling. */
export function isSourceFile(path: string): boolean {
  return SOURCE.test(path) && !TEST_FILE.test(path) && !TOOLING.test(path) && !CONFIGURATION.test(basename(path));
}

export function isCheckConfiguration(path: string): boolean {
  return CONFIGURATION.test(basename(path)) || CONFIGURATION_FOLDER.test(path);
}

/** Each way in which the diff changes what the gate runs, as a phrase such as "deletes the test a.test.js". */
export function gateChangesIn(task: Task, range: Range, commands: string[], changed: string[]): string[] {
  const { root } = task.project;
  const textAt = (commit: string, path: string) => {
    const { ok, out } = tryGit(root, ['cat-file', 'blob', `${commit}:${path}`]);
    return ok ? out : '';
  };
  const isScript = scriptsOf(commands, (path) => textAt(range.from, path), changed);
  const found = [
    ...changed.flatMap((path) => {
      const read = READERS.get(basename(path));
      const parts = read && differingParts(read(textAt(range.from, path)), read(textAt(range.head, path)));
      if (parts) return parts.length > 0 ? `changes ${parts.join(', ')} in ${path}` : [];
      const affectsGate = isCheckConfiguration(path) || isScript(path);
      return affectsGate ? `changes ${path}` : [];
    }),
    ...(changed.some((path) => TEST_FILE.test(path)) ? removedTests(root, range) : []),
    ...(changed.some((path) => TEST_FILE.test(path) || /\.(rs|py)$/.test(path))
      ? weakenedTests(task, range, textAt)
      : []),
  ];
  return found.length > MAX_LISTED ? [...found.slice(0, MAX_LISTED), `and ${found.length - MAX_LISTED} more`] : found;
}

/** By file name: the parts of a manifest that bear on the gate. */
const READERS = new Map<string, (text: string) => Map<string, unknown>>([
  ['package.json', manifestParts],
  ['pyproject.toml', tomlTables],
  ['Cargo.toml', tomlTables],
]);

function manifestParts(text: string): Map<string, unknown> {
  const manifest = (attempt(() => parseLooseJson(text.replace(/^\ufeff/, ''))) ?? {}) as Record<string, object>;
  const parts = new Map<string, unknown>();
  for (const [name, script] of Object.entries(manifest.scripts ?? {})) parts.set(`the script "${name}"`, script);
  for (const key of MANIFEST_KEYS) parts.set(`"${key}"`, manifest[key]);
  return parts;
}

function tomlTables(text: string): Map<string, unknown> {
  const tables = new Map<string, string>();
  for (const table of text.replaceAll('\r', '').split(/^(?=\[)/m)) {
    const name = /^\[.*\]/.exec(table)?.[0];
    // Cargo's [package] can switch tests off.
    const bearing = name && DESCRIPTIVE_TABLE.test(name) ? /^autotests.*/m.exec(table)?.[0] : table.trim();
    if (name && bearing) tables.set(name, (tables.get(name) ?? '') + bearing);
  }
  return tables;
}

function differingParts(before: Map<string, unknown>, after: Map<string, unknown>): string[] {
  return [...new Set([...before.keys(), ...after.keys()])].filter(
    (key) => !isDeepStrictEqual(before.get(key), after.get(key)),
  );
}

/** Tells whether the commands run a file: by its name, or through a package script, a Makefile or another script. */
function scriptsOf(commands: string[], read: (path: string) => string, changed: string[]): (path: string) => boolean {
  const isRunnable = (path: string) => /\.(sh|bash|[cm]?[jt]s|py|rb|pl)$|(^|\/)[^./]+$/.test(path);
  if (!changed.some(isRunnable)) return () => false;
  const wordsIn = (text: string) => (text.match(/[\w@./-]+/g) ?? []).map((word) => word.replace(/^\.\//, ''));
  const shellScriptsIn = (path: string) => wordsIn(read(path)).filter((word) => word.endsWith('.sh'));
  const line = commands.join('\n');
  const scripts = /\b(npm|pnpm|yarn|bun)\b/.test(line) ? [...manifestParts(read('package.json'))] : [];
  const named = [
    ...wordsIn(line),
    // Only scripts that test or check count, because a build script names the source files themselves.
    ...scripts.flatMap(([name, script]) => (/test|check|lint|verify|"ci/.test(name) ? wordsIn(String(script)) : [])),
    ...(/\bmake\b/.test(line) ? shellScriptsIn('Makefile') : []),
  ];
  const shellScripts = [...new Set(named.filter((word) => word.endsWith('.sh')))];
  const all = new Set([...named, ...shellScripts.flatMap(shellScriptsIn)]);
  return (path) => all.has(path) && isRunnable(path);
}

function removedTests(root: string, { from, head }: Range): string[] {
  // The test runner may no longer find a test that was renamed or moved.
  return treeChanges(root, ['--find-renames', '--diff-filter=DR', from, head])
    .filter(({ path }) => TEST_FILE.test(path))
    .map(({ path, movedTo }) => (movedTo ? `moves the test ${path} to ${movedTo}` : `deletes the test ${path}`));
}

function weakenedTests(task: Task, range: Range, textAt: (commit: string, path: string) => string): string[] {
  return patchUpTo(task, range, MAX_DIFF_BYTES, 0)
    .text.split(/^(?=diff --git )/m)
    .flatMap((section) => {
      const oldPath = /^--- "?a\/(.+?)"?\t?$/m.exec(section)?.[1];
      const newPath = /^\+\+\+ "?b\/(.+?)"?\t?$/m.exec(section)?.[1];
      const path = newPath ?? oldPath;
      if (!path) return [];
      const lines = section.slice(section.indexOf('\n@@')).split('\n');
      const [added = [], removed = []] = ['+', '-'].map((sign) =>
        lines.filter((line) => line[0] === sign).map((line) => line.slice(1)),
      );
      const count = (some: string[], pattern: RegExp) => some.filter((line) => pattern.test(line)).length;
      const isTest = TEST_FILE.test(path);
      const mayHaveTests = isTest || path.endsWith('.rs');
      const kept = new Set(added.flatMap((line) => [line.trim(), line.replace(SKIP_WORD, '').trim()]));
      const isLost = (line: string) =>
        /\w/.test(line) && !kept.has(line.trim()) && !/^\s*(import|from|use)\b/.test(line);
      const disabled =
        mayHaveTests && oldPath && added.length > 0 && (SOURCE.test(path) || /\.(sh|bash|bats)$/.test(path))
          ? disabledLines(path, textAt(range.from, oldPath), textAt(range.head, path))
          : [];
      return [
        mayHaveTests && count(added, SKIPS) > count(removed, SKIPS) && `skips or singles out tests in ${path}`,
        disabled.some((line) => isTest || INLINE_TEST.test(line)) && `keeps lines of the test ${path} from running`,
        !isTest && count(removed, INLINE_TEST) > count(added, INLINE_TEST) && `removes tests from ${path}`,
        isTest && newPath && removed.some(isLost) && `changes or removes lines of the test ${path}`,
      ].flatMap((finding) => finding || []);
    });
}
