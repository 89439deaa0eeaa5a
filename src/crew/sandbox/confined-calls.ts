// Sends a member's commands into its sandbox, and keeps its file tools in step with what those commands see.

import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { join as joinWords, quote } from 'shlex';
import { isWithin, resolveLinks } from '../../base/inside.ts';
import { unquote } from '../../base/shell-syntax.ts';
import { type HookAnswer, wrappersIn } from '../../clients/adapter.ts';
import type { ToolCall } from '../../clients/hooks/tool-calls.ts';
import type { Project } from '../../project/project.ts';
import { loginPlaces } from '../../project/sandbox/logins.ts';
import type { Member } from '../member.ts';
import type { SandboxPlan } from './plan.ts';

/** The answer that runs a command unasked: in the sandbox, or with no plan outside one. */
export function allowCommand(
  { adapter }: Member,
  { command }: ToolCall,
  plan: SandboxPlan | undefined,
  filesDir: string,
) {
  // The client still sees the command's own words, so the person's rules for them hold.
  if (adapter.keepsCommandWords)
    return { isAllowed: true, changes: plan && { command: `. ${quote(plan.enter)} || exit\n${command}` } };
  return { isAllowed: true, changes: { command: joinWords([wrappersIn(filesDir)[plan ? 1 : 0], command]) } };
}

/** A command as the agent gave it. */
export function withoutWrapper(command: string): string {
  const wrapped = /^'?\/.*?\/members\/[^/]+\/(?:confined|unasked)'? (.*)/s.exec(command)?.[1];
  return wrapped ? unquote(wrapped) : command.replace(/^\. .*\/sandbox\/enter'? \|\| exit\n/, '');
}

/** A file tool runs outside the sandbox, so its /tmp is turned into the commands' own. */
export function judgeFileTool({ env }: Member, call: ToolCall, plan: SandboxPlan, project: Project): HookAnswer {
  const { edits, reads, input } = call;
  const logins = loginPlaces(env, env.HOME ?? '/');
  const login = reads.find((path) => logins.some((place) => isWithin(resolveLinks(path), resolveLinks(place))));
  if (login && /\/\.(ssh|aws|gnupg|netrc|kube|docker|git-credentials)\b|credentials|auth\.json|hosts\.yml/.test(login))
    return { refusal: `${login} holds a login of the person's, which you may not read.` };

  const tops = [project.root, plan.dir, plan.scratch, env.HOME ?? '/'].map((path) => /^\/tmp\/[^/]+/.exec(path)?.[0]);
  const inScratch = (path: string) => join(plan.scratch, relative('/tmp', path));
  const isTemporary = (path: string) => isWithin(path, '/tmp') && !tops.some((top) => top && isWithin(path, top));
  const moved = [...edits, ...reads.filter((path) => existsSync(inScratch(path)))].filter(isTemporary);
  const places = [...edits, ...reads].map((path) => resolveLinks(moved.includes(path) ? inScratch(path) : path));
  const scratch = resolveLinks(plan.scratch);
  const outside = places.slice(0, edits.length).find((path) => ![plan.dir, scratch].some((dir) => isWithin(path, dir)));
  if (outside && !isWithin(outside, project.sharedDir) && (plan.kind !== 'checks' || moved.length > 0))
    return { refusal: `${outside} is outside your folder. Scratch files go in ${plan.scratch}.` };
  if (!places.some((path) => isWithin(path, scratch))) return {};
  const move = (text: string) =>
    text.replace(/(?<=^|^[ \t]*\*\*\* [\w ]+: *)\/tmp\/.*/gm, (path) =>
      moved.includes(path) ? inScratch(path) : path,
    );
  const fields = Object.entries(input).flatMap(([name, value]) =>
    typeof value !== 'string' || !/path|patch|^command$|^input$/i.test(name)
      ? []
      : [[name, /path/i.test(name) ? move(value) : value.replace(/^[ \t]*\*\*\* .*/gm, move)]],
  );
  const isAllowed = places.every((path) => isWithin(path, scratch));
  return { isAllowed, changes: moved.length > 0 ? Object.fromEntries(fields) : undefined };
}
