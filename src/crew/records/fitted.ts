// The person's communication and workflow records, fitted to a member's job. A line that the person wrote always stays.
import { join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { readText } from '../../base/files.ts';
import type { Project } from '../../project/project.ts';
import { isStaff, type Job } from '../tools/job-tools.ts';
import { type Records, TEMPLATES } from './records.ts';
import staffCommunication from './templates/staff-communication.md';

const LIST_MARK = /^(-|\d+\.) /;
/** crew's lines that ask for what a read-only member cannot do. */
const NEEDS_A_WRITER = /in a file|you will change|Run the project's checks/;
const NEEDS_A_MISSION = /`mission`/;
/** The only line of crew's workflow that the brief of a task or a stage does not cover. */
const NEEDS_THE_PERSON = /the person's word/;

export function communicationFor(job: Job, records: Records): string {
  if (!isStaff(job)) return keeping(records, 'communication.md', (line) => suitsPermissions(job, line));
  return `${staffCommunication.trim()}\n\n${keeping(records, 'communication.md', () => false)}`;
}

export function workflowFor(job: Job, records: Records, project: Project): string {
  if (isStaff(job))
    return keeping(records, 'workflow.md', (line) => job.permissions !== 'read-only' && NEEDS_THE_PERSON.test(line));
  const isTrue = (line: string) => !NEEDS_A_MISSION.test(line) || hasMission(project);
  return keeping(records, 'workflow.md', (line) => isTrue(line) && suitsPermissions(job, line));
}

const suitsPermissions = ({ permissions }: Job, line: string) =>
  permissions !== 'read-only' || !NEEDS_A_WRITER.test(line);

/** A record with only the wanted ones of crew's own lines. They lose their numbers, which would now have gaps. */
function keeping(records: Records, name: string, isWanted: (line: string) => boolean): string {
  const bare = (line: string) => line.trim().replace(LIST_MARK, '');
  const shipped = TEMPLATES.get(name)!.split('\n').map(bare).filter(Boolean);
  const lines = (records.read(name) ?? '').split('\n');
  const isShipped = (line: string) => shipped.includes(bare(line));
  const kept = lines.filter((line) => !isShipped(line) || isWanted(line));
  if (kept.length === lines.length) return lines.join('\n');
  return kept
    .map((line) => (isShipped(line) ? line.replace(LIST_MARK, '- ') : line))
    .join('\n')
    .trim();
}

/** A record that is `{}` has been cleared. */
function hasMission({ sharedDir }: Project): boolean {
  return /[^\s{}]/.test(attempt(() => readText(join(sharedDir, 'mission.json'))) ?? '');
}
