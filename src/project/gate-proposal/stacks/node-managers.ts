// Finds a Node project's package manager, and words commands for it.
import type { PackageJson } from '../commands/package-scripts.ts';
import { objectOf } from '../repo-files.ts';
import type { SearchPlace } from './component.ts';

/** Each manager's lock files, and its install commands with and without a lock file. No install writes a lock file. */
const MANAGERS = {
  pnpm: {
    locks: ['pnpm-lock.yaml'],
    installs: ['pnpm install --frozen-lockfile', 'pnpm install --no-lockfile'],
    exec: 'pnpm exec',
    everywhere: 'pnpm -r run %',
  },
  bun: {
    locks: ['bun.lock', 'bun.lockb'],
    installs: ['bun install --frozen-lockfile', 'bun install --no-save'],
    exec: 'bunx',
    everywhere: "bun run --filter '*' %",
  },
  yarn: {
    locks: ['yarn.lock'],
    installs: ['yarn install --frozen-lockfile', 'yarn install --no-lockfile'],
    exec: 'yarn',
    everywhere: 'yarn workspaces run %',
  },
  npm: {
    locks: ['package-lock.json', 'npm-shrinkwrap.json'],
    installs: ['npm ci', 'npm install --no-package-lock'],
    exec: 'npx',
    everywhere: 'npm run % --workspaces --if-present',
  },
};
const YARN_BERRY = {
  ...MANAGERS.yarn,
  installs: ['yarn install --immutable', 'yarn install --immutable'],
  everywhere: 'yarn workspaces foreach --all --topological run %',
};

type Name = keyof typeof MANAGERS;

/** The package manager that package.json names, or else the manager whose lock file is present. */
export function managerOf({ repo, dir, ci }: SearchPlace, { fields }: PackageJson) {
  const names = Object.keys(MANAGERS) as Name[];
  const declared = String(fields.packageManager ?? objectOf(objectOf(fields.devEngines).packageManager).name);
  const isLocked = (name: Name) => MANAGERS[name].locks.some((lock) => repo.hasLock(dir, lock, 'package.json'));
  const isInCi = (name: Name) => new RegExp(`^${name}\\b(?!.* (-\\w*g|--global)\\b)`, 'm').test(ci);
  const name =
    names.find((each) => declared.startsWith(each)) ??
    names.filter(isLocked).find(isInCi) ??
    names.find(isLocked) ??
    (repo.has(dir, 'pnpm-workspace.yaml') ? 'pnpm' : (dir === '.' && names.findLast(isInCi)) || 'npm');
  const isBerry =
    name === 'yarn' && (/^yarn@([2-9]|\d\d)/.test(declared) || /^__metadata:/m.test(repo.read(dir, 'yarn.lock')));
  const { installs, exec, everywhere } = isBerry ? YARN_BERRY : MANAGERS[name];
  // `bun test` is bun's own runner, and not the script.
  const script = (each: string) => (each === 'test' && name !== 'bun' ? `${name} test` : `${name} run ${each}`);
  return {
    install: installs[isLocked(name) ? 0 : 1]!,
    /** Yarn 2 and later make no node_modules unless they are told to. */
    hasModules: !isBerry || /^nodeLinker: *["']?(node-modules|pnpm)/m.test(repo.read(dir, '.yarnrc.yml')),
    exec: exec.split(' '),
    script,
    /** Runs a script in every package of the workspace. */
    everywhere: (each: string) => everywhere.replace('%', each),
    /** Rewrites another manager's command for a script, such as `npm run lint`, for this manager. */
    translate: (words: string[]) => {
      const called = /^\w+ (?:run )?([\w:.-]+)$/.exec(words.join(' '))?.[1];
      return called && words[0] !== name ? script(called).split(' ') : words;
    },
  };
}
