// A client's file tools run outside the sandbox. This keeps them to the same places as the member's commands.

import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isWithin, resolveLinks } from '../../base/inside.ts';
import type { HookAnswer } from '../../clients/adapter.ts';
import type { ToolCall } from '../../clients/hooks/tool-calls.ts';
import type { Project } from '../../project/project.ts';
import { loginPlaces } from '../../project/sandbox/logins.ts';
import type { Member } from '../member.ts';
import type { SandboxPlan } from './plan.ts';

/** Also turns a path in /tmp into one in the commands' own /tmp. */
export async function judgeFileTool(
  { env }: Member,
  call: ToolCall,
  plan: SandboxPlan,
  project: Project,
  allowedFolders: () => Promise<string[]>,
): Promise<HookAnswer> {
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
  const isIn = (dirs: string[]) => (path: string) => dirs.some((dir) => isWithin(path, dir));
  const outside = places.slice(0, edits.length).filter((path) => !isIn([plan.dir, scratch, project.sharedDir])(path));
  const folders = outside.length > 0 ? await allowedFolders() : [];
  const refused = outside.find((path) => !isIn(folders)(path));
  if (refused) return { refusal: `${refused} is outside your folder. Scratch files go in ${plan.scratch}.` };
  if (!places.some(isIn([scratch, ...folders]))) return {};
  const move = (text: string) =>
    text.replace(/(?<=^|^[ \t]*\*\*\* [\w ]+: *)\/tmp\/.*/gm, (path) =>
      moved.includes(path) ? inScratch(path) : path,
    );
  const fields = Object.entries(input).flatMap(([name, value]) =>
    typeof value !== 'string' || !/path|patch|^command$|^input$/i.test(name)
      ? []
      : [[name, /path/i.test(name) ? move(value) : value.replace(/^[ \t]*\*\*\* .*/gm, move)]],
  );
  const isAllowed = places.every(isIn([scratch, ...folders]));
  return { isAllowed, changes: moved.length > 0 ? Object.fromEntries(fields) : undefined };
}
