// What the commands that show and edit records have in common.
import { adapterNamed } from '../../../clients/registry.ts';
import { type LocalCall, localCommandWith } from '../../../project/local-command.ts';
import { readSettings, settingsFiles } from '../../../project/settings.ts';
import { CrewError } from '../../../protocol/errors.ts';
import { name } from '../../../protocol/params.ts';
import { plainText } from '../../../protocol/text.ts';
import { nameKey } from '../../names.ts';
import { editText } from '../editor.ts';
import { parsePersona } from '../personas.ts';
import { clientInstructions, Records } from '../records.ts';

export const recordsCommand = localCommandWith((call) => ({ ...call, records: new Records(process.env) }));

export const persona = { ...name, subject: 'persona', help: 'The persona' } as const;

export const clientName = { ...name, help: 'The client' } as const;

export function showRecord(records: Records, name: string) {
  const text = records.read(name) ?? '';
  const note = text ? undefined : 'There are none yet.';
  return { value: { path: records.pathOf(name), text }, out: plainText(text), note };
}

export function editRecord(records: Records, name: string, check?: (text: string) => void, blank = '') {
  const backup = records.write(name, editText(name, records.read(name) ?? blank, check));
  return {
    value: { path: records.pathOf(name) },
    out: `Saved ${records.pathOf(name)}. Members get it when they are next summoned.\n`,
    note: backup && backupNote(backup),
  };
}

export const backupNote = (backup: string) => `The earlier text is kept as ${backup}.`;

export function checkPersona(text: string, name: string): void {
  const stated = parsePersona(text, name, name).name;
  if (nameKey(stated) !== nameKey(name)) throw new CrewError(`The text names the persona "${stated}", not "${name}".`);
}

export function instructionsOf(client: string, { project }: LocalCall): string {
  return clientInstructions(adapterNamed(client, readSettings(settingsFiles(project, process.env))).name);
}
