// Detects a project's languages, libraries and folders, for the harness's templates.
import { type Dirent, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readText } from '../../base/files.ts';
import { realPathInside } from '../../base/inside.ts';
import { parseLooseJson } from '../../base/json.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import { proposeGates } from '../gate-proposal/propose.ts';

const ROUTES_DIR = 'src/app/api';
const NOT_SOURCE = /^(\..*|node_modules|target|dist|build|coverage|vendor|venv|__pycache__)$/;

export type Category = keyof typeof BY_PACKAGE | keyof typeof BY_FILE;

/** For each category, its choices and the packages or files that show each choice. The first match wins. */
type Evidence = Record<string, Record<string, string[]>>;

const BY_PACKAGE = {
  framework: {
    'Next.js': ['next'],
    Nuxt: ['nuxt'],
    React: ['react'],
    Vue: ['vue'],
    SvelteKit: ['@sveltejs/kit'],
    Svelte: ['svelte'],
    Express: ['express'],
  },
  styling: { TailwindCSS: ['tailwindcss'] },
  motion: { 'Framer Motion': ['framer-motion'] },
  database: {
    Supabase: ['@supabase/supabase-js'],
    Prisma: ['prisma', '@prisma/client'],
    Drizzle: ['drizzle-orm'],
    MongoDB: ['mongoose'],
  },
  auth: {
    NextAuth: ['next-auth', '@auth/core'],
    'Supabase Auth': ['@supabase/auth-helpers-nextjs', '@supabase/ssr'],
    'Firebase Auth': ['firebase'],
  },
  payments: { Stripe: ['stripe'], Paddle: ['@paddle/paddle-js'], 'Toss Payments': ['@tosspayments/payment-sdk'] },
  ai: { OpenAI: ['openai'], Anthropic: ['@anthropic-ai/sdk'], 'Google AI': ['@google/generative-ai'] },
  i18n: {
    'next-intl': ['next-intl'],
    i18next: ['i18next'],
    'react-intl': ['react-intl'],
    'next-i18next': ['next-i18next'],
  },
} satisfies Evidence;

const BY_FILE = {
  deploy: {
    Vercel: ['vercel.json', '.vercel'],
    Netlify: ['netlify.toml'],
    'Fly.io': ['fly.toml'],
    Docker: ['Dockerfile'],
  },
} satisfies Evidence;

/** The files that show languages other than JavaScript and TypeScript. A repository may have several languages. */
const LANGUAGES = {
  Rust: ['Cargo.toml'],
  Go: ['go.mod'],
  Python: ['pyproject.toml', 'setup.py', 'requirements.txt'],
  Ruby: ['Gemfile'],
  PHP: ['composer.json'],
};

/** Every language and library that a template may name. */
export const DETECTABLE = [
  'JavaScript',
  'TypeScript',
  ...[LANGUAGES, ...Object.values(BY_PACKAGE), ...Object.values(BY_FILE)].flatMap((choices) => Object.keys(choices)),
];

const LOCALE_DIRS = ['src/i18n/dictionaries', 'src/locales', 'locales', 'messages', 'public/locales'];

export type Stack = ReturnType<typeof detectStack>;

/** Detects a project's languages and libraries. It reads only known paths, apart from the list of files for `verify`. */
export function detectStack(root: string) {
  const has = (path: string) => Boolean(realPathInside(join(root, path), root));
  const manifest = has('package.json') ? readManifest(join(root, 'package.json')) : undefined;
  const packages = { ...manifest?.dependencies, ...manifest?.devDependencies };
  const uses = (name: string) => Object.hasOwn(packages, name);
  const stems = (dir: string, ending: RegExp) =>
    entriesIn(root, dir).flatMap((entry) =>
      entry.isFile() && ending.test(entry.name) ? entry.name.replace(ending, '') : [],
    );
  const text = (value: unknown) => (typeof value === 'string' ? value : '');
  return {
    name: text(manifest?.name) || basename(root),
    description: text(manifest?.description),
    languages: [...(manifest ? [uses('typescript') ? 'TypeScript' : 'JavaScript'] : []), ...detected(LANGUAGES, has)],
    uses: { ...firstDetected(BY_PACKAGE, uses), ...firstDetected(BY_FILE, has) },
    verify: proposeGates(root, process.env)[0]?.verify,
    folders: ['', 'src/'].flatMap((dir) => sourceFolders(entriesIn(root, dir)).map((name) => `${dir}${name}/`)),
    components: stems('src/components', /\.(tsx|vue|svelte)$/),
    routes: routesIn(root, ROUTES_DIR, entriesIn(root, ROUTES_DIR)),
    locales: LOCALE_DIRS.map((dir) => stems(dir, /\.json$/)).find((names) => names.length > 0) ?? [],
  };
}

function detected(choices: Evidence[string], isThere: (sign: string) => boolean): string[] {
  return Object.keys(choices).filter((name) => choices[name]!.some(isThere));
}

function firstDetected(evidence: Evidence, isThere: (sign: string) => boolean): Partial<Record<Category, string>> {
  return Object.fromEntries(
    Object.entries(evidence).map(([category, choices]) => [category, detected(choices, isThere)[0]]),
  );
}

function readManifest(path: string): Record<string, object | undefined> {
  const text = readText(path) ?? '';
  try {
    return (parseLooseJson(text) ?? {}) as Record<string, object>;
  } catch (error) {
    throw new CrewError(`The stack cannot be read from ${path}: ${messageOf(error)}. Mend it first.`);
  }
}

function entriesIn(root: string, path: string): Dirent[] {
  const dir = realPathInside(join(root, path), root);
  return dir && statSync(dir).isDirectory() ? list(dir) : [];
}

/** `Dirent` does not count a link as a folder, so the walk neither leaves the repository nor loops. */
function routesIn(root: string, dir: string, entries: Dirent[]): string[] {
  const isRoute = entries.some((entry) => entry.isFile() && /^route\.[jt]s$/.test(entry.name));
  const below = entries
    .filter((entry) => entry.isDirectory() && entry.name !== 'node_modules')
    .flatMap(({ name }) => routesIn(root, `${dir}/${name}`, list(join(root, dir, name))));
  // A folder in parentheses groups routes, and is no part of their address.
  return isRoute ? [dir.slice('src/app'.length).replace(/\/\([^/]*\)(?=\/|$)/g, ''), ...below] : below;
}

function sourceFolders(entries: Dirent[]): string[] {
  return entries.filter((entry) => entry.isDirectory() && !NOT_SOURCE.test(entry.name)).map(({ name }) => name);
}

function list(dir: string): Dirent[] {
  return readdirSync(dir, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
}
