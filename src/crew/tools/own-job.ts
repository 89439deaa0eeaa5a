// The job of the member that this process belongs to, for `crew mcp` and pi, which list the tools themselves.
import { attempt } from '../../base/attempt.ts';
import { watchFile } from '../../base/watch-file.ts';
import { SHELL } from '../../clients/programs.ts';
import { findProject } from '../../project/project.ts';
import { rosterFile, rosterPath } from '../../project/roster-file.ts';
import type { Job } from './job-tools.ts';

/** Undefined outside a crew, and in the person's own shell pane, where a client that they start is theirs. */
export function ownJob(): Job | undefined {
  const stateDir = ownStateDir();
  const entries = stateDir ? attempt(() => rosterFile(stateDir).value) : undefined;
  return entries?.find(({ token, client }) => token === process.env.CREW_TOKEN && client !== SHELL.name);
}

/** Calls back whenever the job may have changed. The watch keeps no process alive. */
export function watchOwnJob(onChange: () => void): void {
  const stateDir = ownStateDir();
  if (stateDir) watchFile(rosterPath(stateDir), onChange);
}

function ownStateDir(): string | undefined {
  return process.env.CREW_TOKEN ? attempt(() => findProject(process.cwd(), process.env).stateDir) : undefined;
}
