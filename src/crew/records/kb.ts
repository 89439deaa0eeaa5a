// The search behind `crew kb`.
import { lstatSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { readText } from '../../base/files.ts';
import { resolveLinks } from '../../base/inside.ts';
import type { Project } from '../../project/project.ts';
import { CrewError } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { oneLine } from '../../protocol/text.ts';
import { type Records, TEMPLATES } from './records.ts';

const MAX_FINDINGS = 20;

export interface Finding {
  path: string;
  line: number;
  text: string;
}

/** The notes, records and reports that hold every word of the query, those with the most mentions first. */
export function searchKb(query: string, project: Project, records: Records): Finding[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) throw new CrewError('Give some words to look for.');
  const entries = new Map([...TEMPLATES].map(([name, text]) => [resolveLinks(records.pathOf(name)), () => text]));
  const folders = [resolveLinks(records.dir), join(project.sharedDir, 'kb'), join(project.sharedDir, 'mail-board')];
  for (const path of folders.flatMap(notesIn)) entries.set(path, () => readNote(path));
  const findings = [...entries].flatMap(([path, read]) => {
    const text = read();
    const folded = `${path.slice(path.lastIndexOf('/'))}\n${text}`.toLowerCase();
    const counts = words.map((word) => folded.split(word).length - 1);
    if (counts.includes(0)) return [];
    const lines = text.split('\n');
    const hits = lines.map((line) => words.filter((word) => line.toLowerCase().includes(word)).length);
    const best = hits.indexOf(hits.reduce((a, b) => Math.max(a, b)));
    return {
      score: counts.reduce((a, b) => a + b),
      finding: { path, line: best + 1, text: oneLine(lines[best]!, 200) },
    };
  });
  return findings
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_FINDINGS)
    .map(({ finding }) => finding);
}

/** A file that is not text counts as empty, so that it does not end the search. */
const readNote = (path: string) => attempt(() => readText(path)) ?? '';

/** Symbolic links are not followed, since a repository's link could point anywhere. */
function notesIn(dir: string): string[] {
  if (!lstatSync(dir, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(dir, { withFileTypes: true }).flatMap((entry) => {
    const path = join(dir, entry.name);
    if (entry.isDirectory()) return notesIn(path);
    return entry.isFile() && /\.(md|txt)$/i.test(path) && statSync(path).size <= LIMITS.textFileBytes ? path : [];
  });
}
