// Recognises test runners, linters, builds and unsafe commands by their command lines.
export type StackName = 'node' | 'python' | 'go' | 'cargo' | 'jvm' | 'ruby' | 'other';

/** `unfit` must not be in a gate. `idle` proves nothing and does no harm. */
export type DevToolKind = 'test' | 'check' | 'build' | 'unfit' | 'idle' | 'unknown';

export interface DevTool {
  kind: DevToolKind;
  stack?: StackName;
  /** Such as `pytest` or `cargo clippy`. */
  name: string;
}

/** A pattern for a whole command line. `…` stands for any words, and more words may follow the pattern. */
const line = (pattern: string) => new RegExp(`^(?:${pattern.replaceAll(' … ', '(?: .*)? ')})(?= |$)`, 's');
const ONLY_CHECKS = '(?!.* (--check|--check-only|--diff|-c|--dry-run|--test|-check)( |$))';

const FIXERS = [
  '\\S+ … --(fix|fix-only|fix-type|write|apply|apply-unsafe|in-place|auto-?correct|auto-?correct-all)(=true)?',
  '(prettier|gofmt|gofumpt|goimports|golines|shfmt) … -[a-z]?w[a-z]?',
  '(rubocop|standardrb) … -[aAx]',
  '(sed|perl|clang-format|autopep8|yapf|autoflake|docformatter) … -p?i\\S*',
  '(jest|vitest|ava|playwright|bun|react-scripts) … (-u|--update|--updateSnapshot|--update-snapshots)',
  'pytest … --(snapshot-update|inline-snapshot=(fix|create)\\S*)',
  'ktlint … (-F|--format)',
  `(black|isort|ruff format|cargo( \\+\\S+)? fmt|rustfmt|dprint fmt|deno fmt|oxfmt|vp fmt|taplo (fmt|format)|terraform fmt|zig fmt|sort-package-json|mdformat)${ONLY_CHECKS}`,
  'go (fmt|fix|generate|get|mod (tidy(?! -diff)|vendor))|golangci-lint fmt(?! --diff)|cargo (fix|update|generate-lockfile)|gts fix',
  'pre-commit|pre_commit|prek|lint-staged|lefthook|husky|pretty-quick|pyupgrade|automd|doctoc',
  '(gradlew?|mvnw?|rake) … \\S*(spotless:?[aA]pply|[fF]ormat|:apply|auto_?correct\\w*|:fix|apiDump|:sort)',
  'git (add|commit|push|checkout|reset|clean|stash|tag|config|apply|restore)',
];
const NEVER_ENDS = [
  '\\S+ … --(watch|watchAll|looponfail|continuous)(=true)?',
  '(vitest|jest|mocha|tsc|ava|rollup) … -w|vitest … --ui|vitest (watch|dev)|cypress open|cargo watch|nodemon|ptw|guard',
  'karma start(?!.* --single-?[rR]un)|ng test(?!.* --(watch=false|no-watch))',
];
const OTHER_TARGETS = [
  'cross|cargo \\+\\S+|cargo (miri|fuzz|bench)|cargo … (--target(=\\S+)?|-Z\\S*)|go … -fuzz\\S*|gox',
];
const PUBLISHES = [
  '(npm|pnpm|yarn|yarn npm|bun|cargo|uv|poetry|flit|jsr|changeset|lerna) publish|twine upload|gem push',
  'semantic-release|release-it|goreleaser|gh|codecov|coveralls|goveralls|codacy-coverage|cc-test-reporter',
  '(gradlew?|mvnw?) … :?(\\S+:)?(deploy|publish\\w*|release\\S*|sonar\\S*|coveralls\\S*|--scan)',
];
const INSTALLS = [
  'sudo|apt|apt-get|apk|dnf|yum|brew|curl|wget|rustup|docker|docker-compose|podman|kubectl',
  '(npm|pnpm|yarn|bun) (install|i|ci|add|remove|update|up|upgrade|link|global|dedupe)',
  '(pip[\\d.]*|uv pip|uv tool|pipx|gem|go|cargo|playwright|conda|bundle|pipenv|pdm) (un)?install',
  '(uv|poetry) (sync|install|add|remove|lock|update|config|self)|mvnw? … install',
];
const UNFIT = [...FIXERS, ...NEVER_ENDS, ...OTHER_TARGETS, ...PUBLISHES, ...INSTALLS].map(line);

const IDLE = line(
  [
    'echo|printf|true|:|exit 0|set|unset|source|\\.|test|\\[\\[?|ls|cat|pwd|tee|grep|find|sleep|which|trap|git|tr|cut|sed|awk|sort|head|tail|wc',
    'rm|rimraf|del|del-cli|mkdir|cp|mv|touch|chmod|ln|coverage|report|gofmt|gofumpt|goimports|go (list|env|version|tool cover|mod)',
    '\\S+ … (--version|--help|--no-run|--collect-only|--co|--listTests)',
    '(mvnw?|gradlew?) … (-DskipTests(=true)?|-Dmaven.test.skip(=true)?|-x :?(test|check))',
  ].join('|'),
);

const KNOWN: [StackName, DevToolKind, string][] = [
  ['node', 'test', 'vitest|jest|_?mocha|ava|tape?|uvu|jasmine|karma|qunit|borp|lab|wtr|web-test-runner|hardhat test'],
  ['node', 'test', '(bun|vp|ng|react-scripts|craco|playwright) test|cypress run|vue-cli-service test:\\w+'],
  ['node', 'test', '(node|tsx)(?= … --test( |$))'],
  ['node', 'check', 'eslint|oxlint|xo|standard|stylelint|biome (check|ci|lint|format)|(next|ng|vp) lint'],
  ['node', 'check', '(vp|dprint|astro) check|prettier|oxfmt|tsd|svelte-check|knip'],
  ['node', 'check', '(tsc|tsgo|vue-tsc)(?= … --noEmit( |$))'],
  ['node', 'build', 'tsc|tsgo|vue-tsc|tsup|tsdown|unbuild|rollup|webpack|esbuild|babel'],
  ['node', 'build', '(vite|next) build|prisma generate'],
  ['python', 'test', 'py\\.?test|unittest|(manage\\.py|django|django-admin) test|runtests\\.py'],
  ['python', 'test', 'tox -e py|nox -s (tests?|unit)'],
  ['python', 'check', 'ruff( check| format)?|mypy|(based)?pyright|ty check|flake8|pylint|black|isort|pycodestyle'],
  ['go', 'test', '(go|richgo) test|gotestsum|ginkgo'],
  ['go', 'check', 'go vet|golangci-lint|staticcheck'],
  ['go', 'build', 'go build'],
  ['cargo', 'build', 'cargo (build|check|doc)'],
  ['cargo', 'test', 'cargo (test|nextest run)'],
  ['cargo', 'check', 'cargo (clippy|fmt)'],
  ['jvm', 'test', 'mvnw?(?= … (test|package|verify)( |$))'],
  ['jvm', 'test', 'gradlew?(?= … (\\S*:)?(test|check|build|allTests|jvmTest|test\\w*UnitTest)( |$))'],
  ['jvm', 'check', '(mvnw?|gradlew?) … (spotless:?[cC]heck|checkstyle\\S+|ktlintCheck|detekt|apiCheck)'],
  ['ruby', 'test', 'rspec|rails test|rake(?= … (test|spec|default)( |$)|$)'],
  ['ruby', 'check', 'rubocop|standardrb|rake (rubocop|standard|lint)'],
  ['other', 'test', '(dotnet|swift|deno|dart|flutter|zig build) test|ctest|bats|prove'],
  ['other', 'build', 'configure|autogen\\.sh|autoreconf|cmake|cc|c\\+\\+|gcc|g\\+\\+|clang|ar'],
];
const PATTERNS = KNOWN.map(([stack, kind, pattern]) => ({ stack, kind, pattern: line(pattern) }));

/** What a command line does, as far as its program is a well-known one. */
export function toolOf(text: string): DevTool {
  const known = PATTERNS.find(({ pattern }) => pattern.test(text));
  const name = known?.pattern.exec(text)?.[0] ?? text.split(' ')[0]!;
  if (UNFIT.some((pattern) => pattern.test(text))) return { kind: 'unfit', name };
  if (!text || IDLE.test(text)) return { kind: 'idle', name };
  return { kind: known?.kind ?? 'unknown', stack: known?.stack, name };
}

export function isFixer(text: string): boolean {
  return FIXERS.some((pattern) => line(pattern).test(text));
}

/** Guesses the kind of an unknown program from the name of the script or make target that runs it. */
export function kindByName(name: string): DevToolKind {
  const has = (words: string) => new RegExp(`(^|[^a-z])(${words})([^a-z]|$)`, 'i').test(name);
  if (has('fix|autofix|write|watch|release|publish|deploy|upload|install|update')) return 'unfit';
  if (has('format|fmt|prettier')) return has('check|test|lint|verify|ci') ? 'check' : 'unfit';
  if (has('lint|eslint|types?|typecheck|typing|tsc|vet|style')) return 'check';
  if (has('build|compile|codegen|prepare')) return 'build';
  if (has('tests?|specs?|unit|runtests')) return 'test';
  return has('check') ? 'check' : 'unknown';
}
