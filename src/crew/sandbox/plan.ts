// Which of a member's commands run in a sandbox. That is settled at each launch, since the client is set up for it.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shlex';
import { replaceFile } from '../../base/files.ts';
import { isWithin, resolveLinks } from '../../base/inside.ts';
import { type SandboxOptions, wrappersIn } from '../../clients/adapter.ts';
import { locateInProject } from '../../project/checkouts.ts';
import { findCheckout, type Project } from '../../project/project.ts';
import { enterScript, PLAIN_SHELL, runScript, scratchOf, shellScript } from '../../project/sandbox/spec.ts';
import type { Environment } from '../../protocol/wire.ts';
import type { Member } from '../member.ts';
import type { RosterEntry } from '../roster.ts';

/** A member's note. A member that has none asks as its client does. */
export const SANDBOX_PLAN = 'sandbox plan';

export interface SandboxPlan extends SandboxOptions {
  /** The checkout that its commands may change. */
  dir: string;
  box: string;
}

export const planOf = ({ notes }: Member): SandboxPlan | undefined => notes.get(SANDBOX_PLAN);

/** Undefined where the member's level or folder calls for no sandbox. */
export function planFor(entry: RosterEntry, project: Project, filesDir: string, env: Environment) {
  const { permissions, round, run, cwd } = entry;
  const dir = findCheckout(project.root) && locateInProject(project, cwd)?.checkout;
  const isJudge = round !== undefined || run !== undefined;
  if (!dir || isWithin(resolveLinks(env.HOME ?? '/'), dir)) return undefined;
  if (permissions !== 'normal' && !(isJudge && permissions === 'read-only')) return undefined;
  const box = join(filesDir, 'sandbox');
  const kind = isJudge ? 'copy' : dir === project.root ? 'checks' : 'worktree';
  return {
    kind,
    dir,
    box,
    run: runScript(box),
    enter: enterScript(box),
    scratch: scratchOf(box),
  } satisfies SandboxPlan;
}

/** Makes what the client must find when it starts. The sandbox itself starts with the first command. */
export function prepareBox({ box, run, enter, scratch }: SandboxPlan): void {
  for (const dir of [box, scratch]) mkdirSync(dir, { recursive: true, mode: 0o700 });
  const shell = '"$BASH$ZSH_ARGZERO" -c "$BASH_EXECUTION_STRING$ZSH_EXECUTION_STRING"';
  // In place, since a running sandbox has other files mounted on them.
  writeFileSync(enter, `exec ${quote(run)} ${shell}\n`);
  writeFileSync(shellScript(box), `#!/bin/sh\nexec ${quote(run)} bash -c "$1"\n`, { mode: 0o700 });
}

export function writeUnaskedWrapper(filesDir: string): void {
  replaceFile(wrappersIn(filesDir)[0], PLAIN_SHELL, { mode: 0o700 });
}

/** For the member's briefing. */
export function describePlan({ kind, scratch }: SandboxPlan): string {
  if (kind === 'checks') return '';
  const work =
    kind === 'copy'
      ? 'on a throwaway copy of this folder: run the tests or try anything. Later commands see your changes, but file tools read the real folder'
      : `and can change this folder and its branch. Put scratch files in ${scratch} (their /tmp)`;
  return `Commands run unasked in a sandbox, ${work}. They reach package registries and your own servers; for more, run \`crew allow WHAT --why REASON\`.`;
}

/** The member's environment for work that crew does outside its sandbox, where no program of its worktree's may run. */
export function environmentOutside(member: Member): Environment {
  const { env } = member;
  const plan = planOf(member);
  if (plan?.kind !== 'worktree') return env;
  const entries = env.PATH?.split(':').filter((entry) => entry.startsWith('/') && !isWithin(entry, plan.dir));
  return { ...env, PATH: entries?.join(':') };
}
