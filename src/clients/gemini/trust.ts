// Gemini asks about each folder, and again about the agents that are defined in it.

import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'jsonc-parser';
import { attempt } from '../../base/attempt.ts';
import { readText, replaceFile } from '../../base/files.ts';
import { isWithin, resolveLinks } from '../../base/inside.ts';
import { shortHash } from '../../base/paths.ts';
import type { LaunchOptions } from '../adapter.ts';
import { inheritedTrust, trustDirFor } from '../repository-trust.ts';
import { CLIENT_FILES } from '../settings-files.ts';
import type { Place } from '../worktree-settings.ts';

const FILES = [
  ...CLIENT_FILES.gemini!.settings,
  ...['hooks', 'commands', 'agents', 'skills'].map((name) => `.gemini/${name}`),
  '.agents/skills',
];

/** By project folder and by agent, the hash of the definition that the person has accepted. */
type Accepted = Record<string, Record<string, string>>;

/**
 * The file of trusted folders for one launch. In a worktree that is a copy of the person's, at `copy` if the worktree is
 * trusted. It adds crew's shared folder and the scratch folder, which Gemini would ask about too.
 */
export async function trustedFoldersFor(
  ownFile: string,
  copy: string,
  place: Place & Pick<LaunchOptions, 'sandbox'>,
): Promise<string> {
  const here = resolveLinks(place.cwd);
  const dir = trustDirFor(place);
  if (!dir) return ownFile;
  const own = readRules(ownFile);
  // Gemini saves the person's answer in the copy that it was given, so each folder that it may ask about has its own.
  const askedIn = (folder: string) => join(dir, `gemini-${shortHash(folder)}.json`);
  const answerFor = (folder: string) => answerIn(own, folder) ?? answerIn(readRules(askedIn(folder)), folder);
  const isTrusted = (await inheritedTrust(place, { client: 'gemini', files: FILES, answerFor })) ?? answerFor(here);
  if (answerIn(own, here) === false) return ownFile;
  const scratch = place.sandbox ? [place.sandbox.scratch] : [];
  const wanted = [join(place.root, '.crew'), ...scratch, ...(isTrusted ? [here] : [])];
  const added = wanted.filter((folder) => answerIn(own, folder) === undefined);
  // A refusal is not passed on, and Gemini asks again: it would not start crew's tools in an untrusted folder.
  const file = isTrusted ? copy : askedIn(here);
  const rules = { ...own, ...Object.fromEntries(added.map((folder) => [folder, 'TRUST_FOLDER'])) };
  replaceFile(file, JSON.stringify(rules), { mode: 0o600 });
  return file;
}

/**
 * The folder in which Gemini is to keep the agents that the person has accepted. The worktrees share one, in which each
 * is given what was accepted in any checkout. Gemini still asks about a definition that differs.
 */
export function acknowledgmentsFor(personalDir: string, place: Place): string {
  const shared = trustDirFor(place);
  const dir = shared ? join(shared, 'gemini-acknowledgments') : personalDir;
  mkdirSync(dir, { recursive: true });
  if (!shared) return dir;
  const here = resolveLinks(place.cwd);
  const read = (from: string): Accepted => attempt(() => JSON.parse(readText(join(from, 'agents.json'))!)) ?? {};
  const [own, known] = [read(personalDir), read(dir)];
  const inMain = Object.entries(own).flatMap(([folder, agents]) => (isWithin(folder, place.root) ? [agents] : []));
  const sources = [...inMain, ...Object.values(known), own[here], known[here]];
  replaceFile(join(dir, 'agents.json'), JSON.stringify({ ...known, [here]: Object.assign({}, ...sources) }));
  return dir;
}

const readRules = (file: string): object => parse(readText(file) ?? '') ?? {};

/** As in Gemini, the longest rule that covers a folder wins. */
function answerIn(rules: object, dir: string): boolean | undefined {
  const covering = Object.entries(rules).filter(([path, level]) =>
    isWithin(dir, resolveLinks(level === 'TRUST_PARENT' ? dirname(path) : path)),
  );
  const level: unknown = covering.sort(([a], [b]) => b.length - a.length)[0]?.[1];
  return level === undefined ? undefined : level === 'TRUST_FOLDER' || level === 'TRUST_PARENT';
}
