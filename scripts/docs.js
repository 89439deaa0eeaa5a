// Writes the manual's reference pages from the declarations. With --check, fails if they are stale.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const contents = `
  export * from './src/cli/help.ts';
  export * from './src/project/config/json-schema.ts';
  export * from './src/protocol/actions.ts';
  export * from './src/cli/registry.ts';
  export * from './src/catalog/dispatch.ts';
  export * from './src/protocol/settings.ts';
  export * from './src/protocol/settings-help.ts';
  export * from './src/ui/keymap.ts';`;
const root = fileURLToPath(new URL('..', import.meta.url));
const stdin = { contents, resolveDir: root };
const file = join(mkdtempSync(join(tmpdir(), 'crew-docs-')), 'declarations.mjs');
await build({
  stdin,
  outfile: file,
  bundle: true,
  format: 'esm',
  platform: 'node',
  mainFields: ['module', 'main'],
  loader: { '.md': 'text', '.bash': 'text', '.css': 'text' },
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
});
const declarations = await import(file).finally(() => rmSync(dirname(file), { recursive: true }));
const { ACTIONS, configSchema, DEFAULT_SETTINGS, Help, Keymap, SETTING_HELP, SHELL_COMMANDS } = declarations;
const { loadCommands, paramRows, usage } = declarations;

const MARKER = '<!-- From here on, written by `npm run docs`. -->\n';
const code = (text) => `\`${text}\``;
const table = (head, rows) => [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |\n`).join('');

function commandSection([name, { summary, params, examples, personOnly, server }]) {
  const others = server ? 'from anyone else it becomes a request' : 'anyone else is refused';
  const rows = paramRows(params).map(([spelling, help]) => [code(spelling), help]);
  return [
    `## ${name}\n`,
    `${code(usage(name, params))}\n`,
    `${summary}.${personOnly ? ` This is the person's; ${others}.` : ''}\n`,
    rows.length > 0 && table(['Argument', 'Meaning'], rows),
    examples && `\`\`\`sh\n${examples.join('\n')}\n\`\`\`\n`,
  ];
}

function keySection([scope, title]) {
  const keymap = new Keymap({});
  const actions = Object.entries(ACTIONS).filter(([, action]) => action.scope === scope);
  const rows = actions.map(([name, { help }]) => [code(keymap.labels(name)), help, code(name)]);
  return [`## ${title}\n`, table(['Key', 'Does', 'Name in settings'], rows)];
}

function configRows({ properties }, prefix = '') {
  return Object.entries(properties).flatMap(([key, shape]) => {
    const section = shape.anyOf?.[0] ?? shape;
    if (section.properties) return configRows(section, `${prefix}${key}.`);
    return [[code(prefix + key), defaultCell(shape.default), shape.description]];
  });
}

function settingRow([path, help]) {
  const fallback = path.split('.').reduce((value, key) => value?.[key], DEFAULT_SETTINGS);
  return [code(path), defaultCell(fallback), help];
}

function defaultCell(value) {
  const text = JSON.stringify(value ?? null, null, 1).replace(/\s+/g, ' ');
  return ['null', '""', '[]', '{}'].includes(text) ? '' : code(text);
}

/** As the linter wants it, which would otherwise refuse what --check demands. */
function formatted(name, input) {
  const args = ['node_modules/@biomejs/biome/bin/biome', 'format', `--stdin-file-path=docs/${name}`];
  return execFileSync(process.execPath, args, { cwd: root, input, encoding: 'utf8' });
}

const pages = {
  'tasks.md': [table(['Key', 'Default', 'Meaning'], configRows(configSchema))],
  'settings.md': [table(['Setting', 'Default', 'Meaning'], Object.entries(SETTING_HELP).map(settingRow))],
  'commands.md': new Help(await loadCommands(SHELL_COMMANDS)).listed.flatMap(commandSection),
  'keys.md': Object.entries({
    direct: 'Anywhere',
    menu: 'After the prefix',
    scroll: 'While scrolling',
    diff: 'In a diff',
  }).flatMap(keySection),
};

for (const [name, sections] of Object.entries(pages)) {
  const url = new URL(`../docs/${name}`, import.meta.url);
  const before = readFileSync(url, 'utf8');
  const after = formatted(name, `${before.split(MARKER)[0]}${MARKER}\n${sections.filter(Boolean).join('\n')}`);
  if (!process.argv.includes('--check')) writeFileSync(url, after);
  else if (after !== before) {
    console.error(`docs/${name} is stale. Run: npm run docs`);
    process.exitCode = 1;
  }
}
