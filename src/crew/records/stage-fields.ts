import { CrewError } from '../../protocol/errors.ts';
import { PHASES, ROOMS } from '../../protocol/runs.ts';
import { SERVER_NAMES, type ServerName } from '../../protocol/settings.ts';
import { oneLine } from '../../protocol/text.ts';
import { choiceField, type Document, textField } from './frontmatter.ts';

/** Returns only the fields that are given, so that the result can be laid over defaults. */
export function parseStageFields(fields: Document['fields']) {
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
