import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Project, sharedFolder } from '../core/project.ts';
import { nameKey } from './names.ts';
import { findRecord, loadPersona } from './records/personas.ts';
import { clientInstructions, type Records } from './records/records.ts';
import { roleCard } from './roles/cards.ts';
import type { RosterEntry } from './roster.ts';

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
      `# Crew\n\nYou are ${name}, a member of the crew "${project.name}": coding agents that one person runs side by side. `,
      `You were summoned by ${summonedBy}.\n`,
      // One that has been deleted since the summons must not keep its member from resuming.
      section('Persona', persona && findRecord(records, persona) && loadPersona(records, persona).instructions),
      section('Role', role && roleCard(role)),
      section('Communication', records.read('communication.md')),
    ].join(''),
    'START.md': `# Working here\n${section('Workflow', records.read('workflow.md'))}${section('On this client', records.read(clientInstructions(client)))}`,
  };
  const dir = sharedFolder(project, 'members', nameKey(name));
  const files = Object.entries(documents).map(([file, text]) => {
    const path = join(dir, file);
    // Made anew, so that a link left in its place is not followed.
    rmSync(path, { force: true });
    writeFileSync(path, text, { flag: 'wx' });
    return path;
  });
  const text = Object.values(documents).join('\n');
  const pointer = `You are ${name}, a member of a crew of coding agents. Before anything else, read all of ${files.join(' and ')}.`;
  return Buffer.byteLength(text) > MAX_INLINE_BYTES ? pointer : text;
}
