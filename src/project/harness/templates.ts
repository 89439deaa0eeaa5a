// The harness's templates, and how a project's stack is filled into them.
import { oneLine } from '../../protocol/text.ts';
import type { Category, Stack } from './stack.ts';
import apiSpec from './templates/api-spec.md';
import architecture from './templates/architecture.md';
import designSystem from './templates/design-system.md';
import envVars from './templates/env-vars.md';
import erd from './templates/erd.md';
import glossary from './templates/glossary.md';
import project from './templates/project.md';
import rules from './templates/rules.md';
import userFlow from './templates/user-flow.md';

/** Every member reads these files, so a long list is cut short. */
const MAX_LISTED = 50;

interface Template {
  about: string;
  text: string;
  /** Whether `crew harness` writes this template for the stack without being asked. */
  suits(stack: Stack): unknown;
}

const always = () => true;
const never = () => false;

export const TEMPLATES: Record<string, Template> = {
  project: { about: 'What the project is, and its stack', text: project, suits: always },
  rules: { about: 'How code is written here', text: rules, suits: always },
  architecture: { about: 'The parts, and what may depend on what', text: architecture, suits: always },
  erd: { about: 'Stored data and its relations', text: erd, suits: ({ uses }) => uses.database },
  'api-spec': { about: 'Routes, access and errors', text: apiSpec, suits: ({ routes }) => routes.length > 0 },
  'design-system': { about: 'Tokens, components and motion', text: designSystem, suits: ({ uses }) => uses.styling },
  'user-flow': {
    about: 'The journeys that must keep working',
    text: userFlow,
    suits: ({ uses, components }) => uses.i18n || components.length > 5,
  },
  glossary: { about: "The project's own words", text: glossary, suits: never },
  'env-vars': { about: 'Environment variables, without their values', text: envVars, suits: never },
};

export const LABELS: Record<Category, string> = {
  framework: 'Framework',
  styling: 'Styling',
  motion: 'Motion',
  database: 'Database',
  auth: 'Auth',
  payments: 'Payments',
  ai: 'AI',
  i18n: 'Translation',
  deploy: 'Deployment',
};

/** The rule to suggest for a language, a category or a library. */
export const RULES: Record<string, string> = {
  TypeScript: 'Mend a type error at its cause, not with `any` or a cast.',
  Rust: 'Return errors that a caller can meet; do not `unwrap` them.',
  Go: 'Check every error, and keep files as `gofmt` leaves them.',
  Python: "Catch only the exceptions that you can handle, and declare new packages in the project's manifest.",
  'Next.js': 'Keep secrets in server code: a `NEXT_PUBLIC_` variable reaches every browser.',
  Nuxt: 'Keep secrets out of `runtimeConfig.public`, which reaches every browser.',
  React: 'Compute what follows from props and state while rendering, not in an effect.',
  Vue: 'Emit an event rather than change a prop.',
  SvelteKit: 'Keep secrets in `$lib/server` and `.server` files.',
  Express: 'Check the input of every route, and pass its errors to the error handler.',
  styling: "Use the theme's colours and spacing before arbitrary values.",
  motion: 'Honour `prefers-reduced-motion` in every animation.',
  database: 'A change to stored data comes with a way to migrate what is there.',
  auth: 'Check access on the server, for each request.',
  payments: "Take amounts from the server, and verify each webhook's signature.",
  ai: "Treat a model's output as untrusted input.",
  i18n: 'Text that users see goes in the locale files, for every locale.',
};

export function render(name: string, stack: Stack): string {
  const { uses, languages, verify } = stack;
  const used = (Object.keys(LABELS) as Category[]).filter((category) => uses[category]);
  const traits = [...languages, ...used.flatMap((category) => [category, uses[category]!])];
  const slots: Record<string, string> = {
    name: inline(stack.name),
    purpose: inline(stack.description) || '<!-- What it does, and for whom, in two sentences. -->',
    stack: bullets([
      ...languages.map((language) => `Language: ${language}`),
      ...used.map((category) => `${LABELS[category]}: ${uses[category]}`),
    ]),
    checks: verify ? `${code(verify)} seems to prove a change.` : '<!-- The command that proves a change. -->',
    found: Object.entries({ Components: stack.components, 'API routes': stack.routes, Locales: stack.locales })
      .map(([title, names]) => (names.length > 0 ? `\n## ${title}\n\n${listing(names)}\n` : ''))
      .join(''),
    rules: traits.map((trait) => (RULES[trait] ? `- ${RULES[trait]}\n` : '')).join(''),
    folders: listing(stack.folders),
    components: listing(stack.components),
    routes: listing(stack.routes),
    locales: listing(stack.locales),
    ...Object.fromEntries(Object.keys(LABELS).map((key) => [key, uses[key as Category] ?? 'none detected'])),
  };
  return TEMPLATES[name]!.text.replace(/\{\{(\w+)\}\}/g, (_, slot: string) => slots[slot]!);
}

function listing(names: string[]): string {
  const rest = names.length > MAX_LISTED ? [`and ${names.length - MAX_LISTED} more`] : [];
  return bullets([...names.slice(0, MAX_LISTED).map(code), ...rest]);
}

const bullets = (lines: string[]) => lines.map((line) => `- ${line}`).join('\n') || 'None detected.';
/** Keeps text from the repository from starting a line, or from marking the file as unfinished. */
export const inline = (text: string) => oneLine(text).replaceAll('<!--', '&lt;!--');
const code = (text: string) => `\`${inline(text).replaceAll('`', "'")}\``;
