// The parts that `crew init` installs, which `--only` and `--without` choose from.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { backUp } from '../base/backup.ts';
import { replaceFile } from '../base/files.ts';
import { writablePath } from '../base/inside.ts';
import { CONFIG_FILE, readConfig } from '../project/config/config.ts';
import { HARNESS_DIR } from '../project/harness/files.ts';
import { generateHarness } from '../project/harness/generate.ts';
import type { Project } from '../project/project.ts';
import { CrewError, messageOf } from '../protocol/errors.ts';
import { didYouMean } from '../protocol/suggest.ts';
import type { Progress } from '../tasks/gate/commands.ts';
import { DEFAULT_TEMPLATE, TEMPLATE_FILE } from '../tasks/new-spec.ts';
import brief from './brief.md';
import { CLAUDE_SETTINGS, installScopeHook } from './claude-settings.ts';
import { installLocalHooks } from './git-hooks.ts';
import { installConfig } from './install-config.ts';

export interface Setup {
  project: Project;
  force: boolean;
  /** Asks the person before a repository's command is run. Replacing an existing gate always needs their explicit yes. */
  mayRun(offer: string, isReplacing: boolean): Promise<boolean>;
  /** Asks the person whether commands may reach what the sandbox has refused them. */
  mayAllow(needs: string[]): Promise<boolean>;
  progress: Progress;
}

/** Each installer returns what it changed, or an empty text. No installer overwrites what the person may have edited. */
const SECTIONS: Record<string, [about: string, install: (setup: Setup) => string | Promise<string>]> = {
  config: [`${CONFIG_FILE}: how to prove a change`, installConfig],
  brief: [
    '.claude/crew/project.md: rules for workers and reviewers',
    ({ project }) => create(project, readConfig(project).projectBrief, brief),
  ],
  tasks: ['.claude/tasks/: specs and the board', ({ project }) => createFolder(project, readConfig(project).tasksDir)],
  hooks: ['git hooks for the commit convention and staged files', ({ project }) => installLocalHooks(project)],
  scope: [
    `a hook in ${CLAUDE_SETTINGS}, for Claude Code sessions that crew did not start`,
    ({ project }) => installScopeHook(project),
  ],
  plans: ['.claude/plans/: a place for plans', ({ project }) => createFolder(project, readConfig(project).plansDir)],
  harness: [`${HARNESS_DIR}/: notes on the stack, which members are pointed to once filled in`, installHarness],
  template: [
    `${TEMPLATE_FILE}: a task template to edit (off by default)`,
    ({ project, force }) => create(project, TEMPLATE_FILE, DEFAULT_TEMPLATE, force),
  ],
};

export const SECTION_LIST = Object.entries(SECTIONS).map(([name, [about]]) => ({ name, about }));

/** `only` wins over `without`. Both take names, which may be separated by commas. */
export function chooseSections(only?: string[], without?: string[]): string[] {
  const all = Object.keys(SECTIONS);
  const split = (lists: string[] = []) => lists.flatMap((list) => list.toLowerCase().split(/[,\s]+/)).filter(Boolean);
  const [wanted, unwanted] = [split(only), split(without)];
  const unknownName = [...wanted, ...unwanted].find((name) => !all.includes(name));
  if (unknownName)
    throw new CrewError(
      `There is no section "${unknownName}".${didYouMean(unknownName, all)} Sections: ${all.join(', ')}.`,
    );
  if (only) return all.filter((name) => wanted.includes(name));
  return all.filter((name) => name !== 'template' && !unwanted.includes(name));
}

export async function installSections(names: string[], setup: Setup): Promise<string[]> {
  const isFirst = names.includes('config') && !existsSync(join(setup.project.root, CONFIG_FILE));
  const changes: string[] = [];
  for (const name of names) changes.push(await SECTIONS[name]![1](setup));
  if (isFirst) changes.push('Commit .claude/, so that worktrees and other clones have it too.');
  return changes.filter(Boolean);
}

/** Adds only missing files, even with --force, because the person has filled in the existing files. */
function installHarness({ project }: Setup): string {
  try {
    const names = generateHarness(project.root).map(({ name }) => name);
    return names.length > 0
      ? `Wrote ${names.join(', ')} in ${HARNESS_DIR}/. crew harness shows what is left to fill in.`
      : '';
  } catch (error) {
    return `Left the harness alone. ${messageOf(error)}`;
  }
}

function create({ root }: Project, name: string, text: string, refresh = false): string {
  const path = writablePath(root, name);
  const before = existsSync(path) ? readFileSync(path, 'utf8') : undefined;
  if (before !== undefined && (!refresh || before === text)) return '';
  const backup = before === undefined ? undefined : backUp(path);
  replaceFile(path, text);
  return backup ? `Refreshed ${name}; yours is kept as ${backup}.` : `Wrote ${name}.`;
}

function createFolder({ root }: Project, name: string): string {
  return mkdirSync(writablePath(root, name), { recursive: true }) ? `Made ${name}/.` : '';
}
