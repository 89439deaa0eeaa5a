import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { confirm, prompt } from '../../base/prompt.ts';
import { hasTerminal } from '../../base/stdio.ts';
import { installedAgents } from '../../clients/registry.ts';
import { Crews } from '../../crew/crews.ts';
import { recordsCommand } from '../../crew/records/commands/shared.ts';
import { TEMPLATES } from '../../crew/records/records.ts';
import { ask } from '../../project/ask-server.ts';
import { CONFIG_FILE } from '../../project/config/config.ts';
import { findCheckout, type Project, sharedFolder } from '../../project/project.ts';
import { parseEntry } from '../../project/sandbox/access.ts';
import { findSandbox, withoutSandbox } from '../../project/sandbox/programs.ts';
import { changeSetting, readSettings, settingsFiles } from '../../project/settings.ts';
import type { Outcome } from '../../protocol/command.ts';
import { CrewError } from '../../protocol/errors.ts';
import { name, yes } from '../../protocol/params.ts';
import { table } from '../../protocol/table.ts';
import { BY_WORKERS_CLIENT } from '../../protocol/tasks.ts';
import { plainText } from '../../protocol/text.ts';
import { trustCommands } from '../../tasks/commands/accept.ts';
import { openRepository } from '../../tasks/task.ts';
import { wasWrittenHere } from '../../tasks/trust.ts';
import { installGlobalHooks } from '../git-hooks.ts';
import { chooseSections, installSections, SECTION_LIST, type Setup } from '../sections.ts';

export default recordsCommand({
  summary: 'Set up the task loop in this repository, name the crew, and write its templates',
  topic: 'Setup',
  params: {
    name: { ...name, required: false, help: "The crew's name; its folder's by default" },
    force: { type: 'boolean', help: 'Refresh templates that you have changed, keeping backups' },
    global: { type: 'boolean', help: 'Only put the git hooks in the template that git gives each new clone' },
    list: { type: 'boolean', help: 'List the sections' },
    only: { type: 'list', value: 'S', help: 'Install only these sections' },
    without: { type: 'list', value: 'S', help: 'Leave these sections out' },
    yes,
  },
  examples: ['crew init', 'crew init --without hooks'],
  personOnly: true,

  async run({ name, force, global, list, only, without, yes }, { project, records }): Promise<Outcome> {
    if (list) return { value: SECTION_LIST, out: table(SECTION_LIST.map((section) => [section.name, section.about])) };
    if (global) {
      const change = installGlobalHooks(process.env);
      return { value: { changes: [change].filter(Boolean) }, out: `${change || 'The git hooks are in place.'}\n` };
    }
    const sections = chooseSections(only, without);
    mkdirSync(project.stateDir, { recursive: true, mode: 0o700 });
    // A running server must be told the new name.
    if (name !== undefined) await ask(project, { op: 'rename', args: { name } });
    const crew = new Crews(process.env).register(project, name);
    sharedFolder(project, 'kb');
    const changes = [...TEMPLATES.keys()].flatMap((record) => {
      const path = records.pathOf(record);
      const isNew = !existsSync(path);
      const backup = isNew || force ? records.restore(record) : undefined;
      return isNew ? `Wrote ${path}.` : backup ? `Refreshed ${path}; yours is kept as ${backup}.` : [];
    });
    const isRepository = findCheckout(project.root);
    let advice = '';
    if (isRepository) {
      changes.push(...(await askForTrust(project, yes)));
      changes.push(...(await installSections(sections, setupOf(project, force, yes))));
      const sandbox = findSandbox(process.env);
      if (typeof sandbox === 'string' && sections.includes('config')) advice = `! ${withoutSandbox(sandbox)}\n`;
      if (!yes && !only) changes.push(...(await askForReviewer(project)));
    }
    const lines = [`This crew is named ${crew.name}. Its notes go in ${project.sharedDir}/kb.`, ...changes];
    const note = isRepository
      ? `${advice}Next: crew spec "What to build" --files PATH… writes a task, and crew opens the dashboard.`
      : 'Tasks need a git repository: run git init, commit, and then crew init again.';
    return { value: { name: crew.name, root: crew.root, changes }, out: `${lines.join('\n')}\n`, note };
  },
});

/** Asks the person to trust the commands of an existing configuration. `init` goes on if they do not. */
async function askForTrust(project: Project, yes?: boolean): Promise<string[]> {
  if (!existsSync(join(project.root, CONFIG_FILE))) return [];
  try {
    const { out } = await trustCommands({ yes }, openRepository(project));
    return out ? [String(out).trimEnd()] : [];
  } catch (error) {
    if (!(error instanceof CrewError)) throw error;
    return [`The commands in ${CONFIG_FILE} are not trusted yet. See them with: crew accept`];
  }
}

function setupOf(project: Project, force = false, yes = false): Setup {
  const mayRun: Setup['mayRun'] = (offer, isReplacing) =>
    confirm(
      `Try that now in a fresh worktree, ${isReplacing ? 'and make it the gate if it passes' : 'to see that it works'}?`,
      yes || (!isReplacing && !hasTerminal() && wasWrittenHere(project)),
      offer,
    ).then(
      () => true,
      () => false,
    );
  // A repository's tests could name any file or login, so --yes alone allows only hosts and ports.
  const mayAllow: Setup['mayAllow'] = (needs) =>
    confirm(
      "Let this project's commands reach that?",
      yes && needs.every((entry) => ['hosts', 'ports'].includes(parseEntry(entry)[0])),
      `The sandbox refused ${needs.join(', ')}.\n`,
    ).then(
      () => true,
      () => false,
    );
  return {
    project,
    force,
    mayRun,
    mayAllow,
    progress: (text) => process.stderr.isTTY && process.stderr.write(plainText(text)),
  };
}

/** Asks once which client should review, if several are installed. Returns what was changed. */
async function askForReviewer(project: Project): Promise<string[]> {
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
