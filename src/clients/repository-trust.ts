// Gemini CLI and pi keep the person's trust for each folder. crew carries an answer over to the repository's other worktrees.
import { existsSync, mkdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import * as z from 'zod/mini';
import { isWithin, resolveLinks } from '../base/inside.ts';
import { Stored } from '../base/stored.ts';
import { linkedCheckouts } from '../project/checkouts.ts';
import { findCheckout } from '../project/project.ts';
import { changedFiles, type Place } from './worktree-settings.ts';

/** A folder whose settings were the base's, as the top of its worktree and the path from there. */
const foldersSchema = z.array(z.object({ top: z.string(), path: z.string() }));

export interface TrustRules {
  client: string;
  /** The files and folders of a project that the client loads only with trust. */
  files: string[];
  /** What the person has told the client about a folder, which may be gone by now. */
  answerFor(dir: string): boolean | undefined;
}

/**
 * The person's answer for the main checkout, or else for another worktree. Undefined outside the repository's worktrees,
 * where the client has an answer of its own, and where its settings differ from the base's.
 */
export async function inheritedTrust({ cwd, root }: Place, rules: TrustRules): Promise<boolean | undefined> {
  const { client, files, answerFor } = rules;
  const dir = trustDirFor({ cwd, root });
  if (!dir) return undefined;
  const here = resolveLinks(cwd);
  const checkout = findCheckout(here)!;
  const path = relative(checkout.dir, here);
  const isAsBase = async (top: string) =>
    (await changedFiles(files, { cwd: join(top, path), root }).catch(() => undefined))?.length === 0;
  const answerIn = (folder: { top: string; path: string }) => answerFor(join(folder.top, folder.path));

  const isHereAsBase = await isAsBase(checkout.dir);
  const store = new Stored(join(dir, `${client}.json`), foldersSchema, [], { isDisposable: true });
  // The client's list keeps an answer after its worktree is removed, and only this record says whose worktree that was.
  // An answer that is yet to be given here would be about changed settings, if there are any.
  const known = store.value.filter(
    (folder) => answerIn(folder) !== undefined || (folder.top !== checkout.dir && existsSync(folder.top)),
  );
  const isKnown = known.some((folder) => folder.top === checkout.dir && folder.path === path);
  store.save(isHereAsBase && !isKnown ? [...known, { top: checkout.dir, path }] : known);
  if (!isHereAsBase || answerFor(here) !== undefined) return undefined;

  const answers = known.filter((folder) => isWithin(join(root, path), join(root, folder.path))).map(answerIn);
  const answer = answerFor(join(root, path)) ?? answers.findLast((each) => each !== undefined);
  if (answer !== undefined) return answer;
  // The person may have started the client in a worktree by hand.
  for (const { dir: top } of linkedCheckouts(checkout.commonDir)) {
    const given = answerIn({ top, path });
    if (given !== undefined && existsSync(join(top, path)) && (await isAsBase(top))) return given;
  }
  return undefined;
}

/** Where crew keeps what it knows of trust in the repository's worktrees. Undefined for a place outside them. */
export function trustDirFor({ cwd, root }: Place): string | undefined {
  const checkout = findCheckout(resolveLinks(cwd));
  if (checkout?.root !== root || checkout.dir === root) return undefined;
  const dir = join(checkout.commonDir, 'crew', 'client-trust');
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  return dir;
}
