import { prompt } from '../base/prompt.ts';
import { hasTerminal } from '../base/stdio.ts';
import { installedAgents } from '../clients/registry.ts';
import type { Project } from '../project/project.ts';
import { changeSetting, readSettings, settingsFiles } from '../project/settings.ts';
import { BY_WORKERS_CLIENT } from '../protocol/tasks.ts';

/** Asks once which client should review, if several are installed. Returns what was changed. */
export async function askForReviewer(project: Project): Promise<string[]> {
  const { env } = process;
  const files = settingsFiles(project, env);
  const settings = readSettings(files);
  const names = installedAgents({ env, cwd: project.root, settings })
    .filter(({ kind, isUntested }) => kind === 'agent' && !isUntested)
    .map(({ name }) => name);
  if (!hasTerminal() || settings.reviewClient || names.length < 2) return [];
  const details = `\nA second agent reviews each task. One from another vendor may see more, but that vendor then gets your code too.\n`;
  const question = `Who reviews: ${names.join(', ')}, or the same client as the worker? [same] `;
  const answer = (await prompt(details, question)).toLowerCase();
  const choice = answer || BY_WORKERS_CLIENT;
  if (![...names, BY_WORKERS_CLIENT].includes(choice))
    return [`"${answer}" is none of these, so the worker's own client reviews. crew init asks again.`];
  changeSetting(files, ['reviewClient'], choice);
  return [`Set reviewClient to ${choice} in ${files.personal}.`];
}
