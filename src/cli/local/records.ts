import { existsSync, rmSync, statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { backUp } from '../../base/backup.ts';
import { namesIn, readText, toText } from '../../base/files.ts';
import { readStdin } from '../../base/stdio.ts';
import { adapterNamed } from '../../clients/registry.ts';
import { nameKey } from '../../crew/names.ts';
import { revise } from '../../crew/records/editor.ts';
import { searchKb } from '../../crew/records/kb.ts';
import {
  findOwnRecord,
  loadPersona,
  loadPersonas,
  parsePersona,
  personaRecord,
  requireRecord,
} from '../../crew/records/personas.ts';
import { clientInstructions, type Records } from '../../crew/records/records.ts';
import { loadSkill, SKILL_NAMES } from '../../crew/records/skills.ts';
import { readSettings, settingsFiles } from '../../project/settings.ts';
import { CrewError, EXIT } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { Outcome } from '../../protocol/outcome.ts';
import { table } from '../../protocol/table.ts';
import { oneLine, plainText } from '../../protocol/text.ts';
import type { Context, LocalHandlers } from './context.ts';

const blankPersona = (name: string) =>
  `---\nname: ${name}\ndescription:\n# Optional: client, model, effort, role, permissions, access, servers\n---\n\n`;

export const recordHandlers = {
  'communication show': (_, { records }) => show(records, 'communication.md'),
  'communication edit': (_, { records }) => edit(records, 'communication.md'),
  'workflow show': (_, { records }) => show(records, 'workflow.md'),
  'workflow edit': (_, { records }) => edit(records, 'workflow.md'),
  'workflow reset'(_, { records }) {
    const backup = records.restore('workflow.md') ?? null;
    return { value: { backup }, out: `The workflow is crew's own.${backup ? ` Yours is kept as ${backup}.` : ''}\n` };
  },
  'client-instructions show': ({ client }, context) => show(context.records, instructionsOf(client, context)),
  'client-instructions edit': ({ client }, context) => edit(context.records, instructionsOf(client, context)),

  kb({ query }, { project, records }) {
    const findings = searchKb(query.join(' '), project, records);
    const out = findings.map(({ path, line, text }) => `${oneLine(path)}:${line}: ${text}\n`).join('');
    return { value: findings, out, note: out ? undefined : 'Nothing matches. Notes go in .crew/kb/, as Markdown.' };
  },

  'skill list'() {
    const value = SKILL_NAMES.map(loadSkill).map(({ text, ...rest }) => rest);
    return {
      value,
      out: table([['NAME', 'DESCRIPTION'], ...value.map(({ name, description }) => [name, description])]),
    };
  },
  'skill show'({ name }) {
    const skill = loadSkill(name.toLowerCase());
    return { value: skill, out: `${skill.text}\n` };
  },

  'persona list'(_, { records }) {
    const { personas, faults } = loadPersonas(records);
    const rows = personas.map(({ name, client = '-', role = '-', tier = '-', access = '-', description }) => [
      name,
      client,
      role,
      tier,
      access,
      oneLine(description, 100),
    ]);
    const value = personas.map(({ instructions, ...rest }) => rest);
    return {
      value,
      out: table([['NAME', 'CLIENT', 'ROLE', 'TIER', 'ACCESS', 'DESCRIPTION'], ...rows]),
      note: faults.join('\n'),
      exitCode: faults.length > 0 ? EXIT.failed : 0,
    };
  },
  'persona show': ({ name }, { records }) => ({
    ...show(records, requireRecord(records, name)),
    value: loadPersona(records, name),
  }),
  'persona export': ({ name }, { records }) => show(records, requireRecord(records, name)),
  'persona add'({ name }, { records }) {
    if (findOwnRecord(records, name))
      throw new CrewError(`There is a persona "${name}" already. Change it with crew persona edit.`);
    return edit(records, personaRecord(name), (text) => checkPersona(text, name), blankPersona(name));
  },
  'persona edit': ({ name }, { records }) =>
    edit(records, requireRecord(records, name), (text) => checkPersona(text, name)),
  async 'persona import'({ file, force }, { records }) {
    // All are checked before any is saved.
    const personas = (await sourcesAt(file)).map(({ path, text }) => {
      const { name } = parsePersona(text, basename(path, extname(path)), path);
      const known = findOwnRecord(records, name);
      if (known && !force && records.read(known) !== text)
        throw new CrewError(`There is another persona "${name}" already. Replace it with --force.`);
      return { name, text, record: known ?? personaRecord(name) };
    });
    const names = personas.map(({ name }) => name);
    const twice = names.find((name, at) => names.map(nameKey).indexOf(nameKey(name)) < at);
    if (twice) throw new CrewError(`Two files in ${file} are the persona "${twice}". Rename one.`);
    const backups = personas.flatMap(({ record, text }) => records.write(record, text) ?? []);
    const [name] = names;
    return {
      value: { name, names },
      out: `Imported ${names.join(', ')}. Summon ${names.length > 1 ? 'one' : 'it'} with: crew summon ${name}\n`,
      note: backups.map(keptAs).join('\n'),
    };
  },
  'persona delete'({ name }, { records }) {
    const path = records.pathOf(requireRecord(records, name));
    if (!existsSync(path))
      throw new CrewError(`${name} is one of crew's own personas. Change it with crew persona edit.`);
    const backup = backUp(path);
    rmSync(path);
    return { value: { name, backup }, out: `Deleted ${name}. It is kept as ${backup}.\n` };
  },
} satisfies Partial<LocalHandlers>;

/** Standard input, a file, or the Markdown files directly in a folder. */
async function sourcesAt(place: string): Promise<{ path: string; text: string }[]> {
  if (place === '-')
    return [{ path: place, text: toText(Buffer.from(readStdin(LIMITS.textFileBytes)), 'Standard input') }];
  const isFolder = statSync(place, { throwIfNoEntry: false })?.isDirectory();
  const names = isFolder ? namesIn(place).filter((name) => /^[^.].*\.md$/i.test(name)) : undefined;
  if (names?.length === 0) throw new CrewError(`There is no .md file in ${place}.`);
  return (names?.sort().map((name) => join(place, name)) ?? [place]).map((path) => {
    const text = readText(path);
    if (text === undefined) throw new CrewError(`There is no file ${path}.`);
    return { path, text };
  });
}

function show(records: Records, name: string): Outcome {
  const text = records.read(name) ?? '';
  return {
    value: { path: records.pathOf(name), text },
    out: plainText(text),
    note: text ? undefined : 'There are none yet.',
  };
}

async function edit(records: Records, name: string, check?: (text: string) => void, blank = ''): Promise<Outcome> {
  const backup = records.write(name, await revise(name, records.read(name) ?? blank, check));
  return {
    value: { path: records.pathOf(name) },
    out: `Saved ${records.pathOf(name)}. Members get it when they are next summoned.\n`,
    note: backup && keptAs(backup),
  };
}

const keptAs = (backup: string) => `The earlier text is kept as ${backup}.`;

function checkPersona(text: string, name: string): void {
  const stated = parsePersona(text, name, name).name;
  if (nameKey(stated) !== nameKey(name)) throw new CrewError(`The text names the persona "${stated}", not "${name}".`);
}

function instructionsOf(client: string, { project }: Context): string {
  return clientInstructions(adapterNamed(client, readSettings(settingsFiles(project, process.env))).name);
}
