// Finds and reads personas: the person's own, and those that crew ships.
import { existsSync } from 'node:fs';
import { namesIn } from '../../base/files.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import { PERMISSIONS, roleNamed } from '../../protocol/members.ts';
import { PHASES, ROOMS } from '../../protocol/runs.ts';
import { SERVER_NAMES, type ServerName } from '../../protocol/settings.ts';
import { didYouMean } from '../../protocol/suggest.ts';
import { oneLine, sentence } from '../../protocol/text.ts';
import { checkName, nameKey } from '../names.ts';
import { choiceField, type Document, parseFrontmatter, textField } from './frontmatter.ts';
import { type Records, SHIPPED, SPECIALISTS } from './records.ts';

/** Claude Code's tools that can change files. An agent file that lists none of them is for reading only. */
const WRITING_TOOLS = /\b(write|edit|multiedit|notebookedit|bash)\b|\*/i;
const CLAUDE_MODELS = /^(opus|sonnet|haiku|claude-)/i;

export type Persona = ReturnType<typeof parsePersona>;

/** The record that holds a persona. */
export function personaRecord(name: string): string {
  checkName(name);
  return `personas/${nameKey(name)}.md`;
}

export function personaNames(records: Records): string[] {
  const shipped = [...SHIPPED.keys()].flatMap((path) => /^personas\/(.+)/.exec(path)?.[1] ?? []);
  const files = [...shipped, ...namesIn(records.pathOf('personas'))];
  return [...new Set(files.flatMap((file) => /^([^.].*)\.md$/i.exec(file)?.[1]?.toLowerCase() ?? []))].sort();
}

/** The record of a persona that exists, in whatever letter case its file was saved. */
export function findRecord(records: Records, name: string): string | undefined {
  const record = personaRecord(name);
  if (!personaNames(records).includes(nameKey(name))) return undefined;
  const file = namesIn(records.pathOf('personas')).find((entry) => `personas/${nameKey(entry)}` === record);
  return file ? `personas/${file}` : record;
}

/** Like `findRecord`, but skips the specialists that crew ships, so names such as `reviewer` stay free for members. */
export function findOwnRecord(records: Records, name: string): string | undefined {
  const record = findRecord(records, name);
  return record && SPECIALISTS.has(record) && !existsSync(records.pathOf(record)) ? undefined : record;
}

export function requireRecord(records: Records, name: string): string {
  const record = findRecord(records, name);
  if (record) return record;
  throw new CrewError(
    `There is no persona "${name}".${didYouMean(name, personaNames(records))} See crew persona list.`,
  );
}

export function loadPersona(records: Records, name: string): Persona {
  const record = requireRecord(records, name);
  const shipped = parseStageFields(parseFrontmatter(SPECIALISTS.get(personaRecord(name)) ?? '').fields);
  const own = parsePersona(records.read(record) ?? '', name, records.pathOf(record));
  // The shipped fields count only in a pipeline. Summoned by hand, the person's own persona keeps its own permissions.
  const permissions = own.access === 'read' ? 'read-only' : own.permissions;
  return { ...shipped, ...own, name: nameKey(name), permissions };
}

/** Every persona that can be read, and the faults of those that cannot. */
export function loadPersonas(records: Records): { personas: Persona[]; faults: string[] } {
  const personas: Persona[] = [];
  const faults: string[] = [];
  for (const name of personaNames(records)) {
    try {
      personas.push(loadPersona(records, name));
    } catch (error) {
      faults.push(messageOf(error));
    }
  }
  return { personas, faults };
}

/** Reads crew's fields, and those of a Claude Code agent file. Others are left alone. */
export function parsePersona(text: string, fallbackName: string, source: string) {
  try {
    const { fields, body } = parseFrontmatter(text);
    const field = (name: string) => textField(fields, name);
    const name = field('name') ?? fallbackName;
    checkName(name);
    if (!body) throw new CrewError('it has no instructions below its frontmatter');
    const [role, model] = [field('role'), field('model')];
    const mistyped = Object.keys(fields).find(
      (key) => key !== 'permissions' && /^(permis+ions?|read[-_]?only)$/.test(key),
    );
    if (mistyped)
      throw new CrewError(`it has a field ${mistyped}, which would not limit it. Write permissions: read-only`);
    const onlyReads =
      (Boolean(fields.tools) && !WRITING_TOOLS.test(String(fields.tools))) ||
      [/\bwrite\b/i, /\bedit\b/i].every((tool) => tool.test(String(fields.disallowedtools))) ||
      fields.permissionmode === 'plan';
    return {
      name,
      description: oneLine(field('description') ?? '', 300),
      client: field('client')?.toLowerCase() ?? (model && CLAUDE_MODELS.test(model) ? 'claude' : undefined),
      model: model === 'inherit' ? undefined : model,
      effort: field('effort'),
      role: role === undefined ? undefined : roleNamed(role),
      /** The most permissions that its member gets by default. A persona never raises permissions. */
      permissions: choiceField(fields, 'permissions', PERMISSIONS) ?? (onlyReads ? 'read-only' : undefined),
      ...parseStageFields(fields),
      instructions: body,
    };
  } catch (error) {
    throw new CrewError(`Cannot use the persona ${source}: ${sentence(messageOf(error))}`);
  }
}

/** What a pipeline needs to know of a persona. Only the given fields, so that they can be laid over defaults. */
function parseStageFields(fields: Document['fields']) {
  const all = {
    /** Chooses the model, as a task's `model:` does. */
    tier: textField(fields, 'tier'),
    /** The name of the file that its stage hands in. */
    document: documentNamed(textField(fields, 'document')),
    /** Whether the persona only reads, may also run commands, or may edit code. */
    access: choiceField(fields, 'access', ['read', 'run', 'edit']),
    rung: choiceField(fields, 'rung', PHASES),
    room: choiceField(fields, 'room', ROOMS),
    /** How a result is derived from its document. */
    judge: choiceField(fields, 'judge', ['challenge', 'findings', 'score', 'coherence']),
    /** The lowest score that passes. */
    passMark: markOf(textField(fields, 'passMark')),
    /** What the persona carries from one pipeline to the next. */
    keeps: choiceField(fields, 'keeps', ['trend', 'baseline']),
    servers: serversIn(fields.servers),
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined)) as Partial<typeof all>;
}

function documentNamed(name: string | undefined): string | undefined {
  if (name === undefined || /^\w[\w.-]*\.md$/.test(name)) return name;
  throw new CrewError(`its document must be a file name with no folder, such as notes.md, not "${oneLine(name)}"`);
}

function markOf(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
  throw new CrewError(`its passMark must be a number, such as 70, not "${oneLine(text)}"`);
}

/** A list, or names between commas as Claude Code writes its tools. */
function serversIn(value: unknown): ServerName[] | undefined {
  if (value === undefined || value === null) return undefined;
  const names: unknown[] = Array.isArray(value) ? value : typeof value === 'string' ? value.split(',') : [value];
  return [...new Set(names.flatMap((server) => choiceField({ server }, 'server', SERVER_NAMES) ?? []))];
}
