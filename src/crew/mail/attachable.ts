import { tmpdir } from 'node:os';
import { isInWorkingTree, isWithin, resolveLinks } from '../../base/inside.ts';
import { isEnvFile } from '../../base/secrets.ts';
import { locateInProject } from '../../project/checkouts.ts';
import { CrewError } from '../../protocol/errors.ts';
import { type Call, isConfined, requirePerson } from '../call.ts';

/** Every member can read an attachment, so a member may attach only files that its client lets it read. */
export async function requireAttachable(call: Call, path: string): Promise<void> {
  const { actor, member } = call;
  if (actor.kind !== 'member' || !member) return;
  const real = resolveLinks(path);
  const spellings = [...new Set([path, real])];
  const rules = await Promise.all(spellings.map((each) => member.readRule(each)));
  if (rules.includes('deny'))
    throw new CrewError(`Cannot attach ${path}: the settings of ${member.adapter.title} deny reading it.`, 'failed');
  if (!isConfined(call)) return;
  // People often guard `.env` files with a hook or an extension of their client, whose verdict crew cannot learn.
  const reason = spellings.some(isEnvFile) ? 'may hold secrets' : whyNotReadable(call, real);
  if (reason) requirePerson(call, `attach ${real}, which ${reason}`);
  if (rules.includes('ask')) requirePerson(call, `attach ${real}, which ${member.adapter.title} may not read unasked`);
}

/** A client reads without asking in its own checkout, in `.crew/` and in the temporary folder. */
function whyNotReadable({ app: { project }, member }: Call, path: string): string | undefined {
  const { entry, env } = member!;
  const checkout = locateInProject(project, path)?.checkout;
  if (!checkout) {
    const isOwn = [entry.cwd, env.TMPDIR ?? tmpdir()].some((dir) => isWithin(path, resolveLinks(dir)));
    return isOwn ? undefined : 'is outside the project';
  }
  if (!isInWorkingTree(path, checkout)) return "is git's";
  const isOwn = checkout === locateInProject(project, entry.cwd)?.checkout || isWithin(path, project.sharedDir);
  return isOwn ? undefined : 'is in another checkout';
}
