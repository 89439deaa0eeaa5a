import { copyFileSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../base/files.ts';
import { HARNESS_DIR, harnessFiles } from '../project/harness/files.ts';
import { isUntouched } from '../project/harness/untouched.ts';
import { type Project, sharedFolder } from '../project/project.ts';
import { plainText } from '../protocol/text.ts';
import { nameKey } from './names.ts';
import { communicationFor, workflowFor } from './records/fitted.ts';
import { findRecord, loadPersona } from './records/personas.ts';
import { clientInstructions, type Records } from './records/records.ts';
import { LEADING_SKILLS, loadSkill } from './records/skills.ts';
import { roleCard } from './roles/cards.ts';
import type { RosterEntry } from './roster.ts';
import { isStaff } from './tools/job-tools.ts';

/** An argument of a program is limited to 128 KiB on Linux. */
const MAX_INLINE_BYTES = 48 * 1024;

/**
 * Writes a member's CREW.md (who it is, and how the crew talks) and START.md (how it works) under `.crew/`, and returns
 * what its client is given. The project's own instruction files are left alone.
 */
export function writeBriefing(entry: RosterEntry, project: Project, records: Records): string {
  const { name, role, persona, client, summonedBy } = entry;
  const section = (title: string, body: string | undefined) =>
    body?.trim() ? `\n## ${title}\n\n${body.trim()}\n` : '';
  const documents = {
    'CREW.md': [
      `# Crew\n\nYou are ${name}, a member of the crew "${project.name}": coding agents that one person runs side by side.`,
      isStaff(entry) ? '\n' : ` You were summoned by ${summonedBy}.\n`,
      // A persona that was deleted after the summon must not keep its member from resuming.
      section('Persona', persona && findRecord(records, persona) && loadPersona(records, persona).instructions),
      section('Role', role && roleCard(role)),
      section('Communication', communicationFor(entry, records)),
    ].join(''),
    'START.md': [
      section('Harness', harnessPointers(entry, project)),
      section('Workflow', workflowFor(entry, records, project)),
      section('Skills', role === 'coordinator' ? skillPointers() : undefined),
      section('On this client', records.read(clientInstructions(client))),
    ].join(''),
  };
  if (documents['START.md']) documents['START.md'] = `# Working here\n${documents['START.md']}`;
  const dir = sharedFolder(project, 'members', nameKey(name));
  const files = Object.entries(documents).map(([file, text]) => {
    const path = join(dir, file);
    // The file is created anew, so that a symbolic link in its place is not followed.
    rmSync(path, { force: true });
    writeFileSync(path, text, { flag: 'wx' });
    return path;
  });
  const text = Object.values(documents).join('\n');
  const pointer = `You are ${name}, a member of a crew of coding agents. Before anything else, read all of ${files.join(' and ')}.`;
  return Buffer.byteLength(text) > MAX_INLINE_BYTES ? pointer : text;
}

/** `git clean` erases the files that a briefing points to, and a client may read them in any turn. */
export function restoreBriefing(entry: RosterEntry, project: Project, records: Records): void {
  const place = ['members', nameKey(entry.name)];
  const isBriefed = () => existsSync(join(project.stateDir, ...place, 'briefing.md'));
  if (!existsSync(join(project.sharedDir, ...place, 'START.md')) && isBriefed()) writeBriefing(entry, project, records);
}

function skillPointers(): string {
  return [
    'When a request fits one of these, read it with the `skill_show` tool, or `crew skill show NAME`, and follow it.',
    'Where it has you write a file, ASSIGN that to a worker, with the name of the skill and all that the file needs.\n',
    ...LEADING_SKILLS.map(loadSkill).map(({ name, description }) => `- ${name}: ${description}`),
  ].join('\n');
}

/** A worktree may lack these files, so its member gets copies in `.crew/`, which a client reads without asking. */
function harnessPointers({ name, cwd }: RosterEntry, project: Project): string | undefined {
  const place = ['members', nameKey(name)];
  rmSync(join(sharedFolder(project, ...place), 'harness'), { recursive: true, force: true });
  const files = harnessFiles(project.root).filter(
    (file) => file.state !== 'skipped' && hasNotes(file.name, readText(file.path) ?? '', project.root),
  );
  if (files.length === 0) return undefined;
  const isCopied = cwd !== project.root;
  const dir = isCopied ? sharedFolder(project, ...place, 'harness') : join(project.root, HARNESS_DIR);
  if (isCopied) for (const file of files) copyFileSync(file.path, join(dir, file.name));
  return [
    `Before you begin, read the person's notes on this project, in ${quoted(dir)}: ${files.map((file) => quoted(file.name)).join(', ')}.`,
    ...(files.some(({ state }) => state === 'unfinished') ? ['An HTML comment marks what nobody has filled in.'] : []),
  ].join(' ');
}

const hasNotes = (name: string, text: string, root: string) => text.trim() !== '' && !isUntouched(name, text, root);

/** A file's name may hold anything. */
const quoted = (path: string) => plainText(JSON.stringify(path));
