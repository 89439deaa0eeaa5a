// The command `crew persona import`.
import { statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { namesIn, readText, toText } from '../../../base/files.ts';
import { readStdin } from '../../../base/stdio.ts';
import { CrewError } from '../../../protocol/errors.ts';
import { LIMITS } from '../../../protocol/limits.ts';
import { name } from '../../../protocol/params.ts';
import { nameKey } from '../../names.ts';
import { findOwnRecord, parsePersona, personaRecord } from '../personas.ts';
import { backupNote, recordsCommand } from './shared.ts';

export default recordsCommand({
  summary: 'Add a persona from a Markdown file, such as a Claude Code agent file',
  topic: 'Knowledge',
  params: {
    file: { ...name, help: 'The file, a folder of them, or -' },
    force: { type: 'boolean', help: 'Replace a persona of the same name' },
  },
  examples: ['crew persona import .claude/agents/reviewer.md'],
  personOnly: true,

  run({ file, force }, { records }) {
    // All are checked before any is saved.
    const personas = sourcesAt(file).map(({ path, text }) => {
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
      note: backups.map(backupNote).join('\n'),
    };
  },
});

/** Standard input, a file, or the Markdown files directly in a folder. */
function sourcesAt(place: string): { path: string; text: string }[] {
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
