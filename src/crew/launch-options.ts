import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../base/executables.ts';
import type { Adapter, LaunchOptions } from '../clients/adapter.ts';
import type { Server } from '../clients/mcp.ts';
import { OwnArgs } from '../clients/own-args.ts';
import { PROGRAM, SHELL } from '../clients/programs.ts';
import { commandOf, type Place } from '../clients/registry.ts';
import { paneEnvironment } from '../project/environment.ts';
import { Checkouts, withOwnSearchPaths } from '../project/own-code/environment.ts';
import { findCheckout, type Project, sharedFolder } from '../project/project.ts';
import { CrewError } from '../protocol/errors.ts';
import { oneLine } from '../protocol/text.ts';
import type { Environment } from '../protocol/wire.ts';
import { writeBriefing } from './briefing.ts';
import type { CrewCommand } from './crew-command.ts';
import { nameKey } from './names.ts';
import { serversFor } from './persona-servers.ts';
import { findRecord, loadPersona } from './records/personas.ts';
import type { Records } from './records/records.ts';
import type { RosterEntry } from './roster.ts';
import { describePlan, planFor, prepareBox, type SandboxPlan, writeUnaskedWrapper } from './sandbox/plan.ts';
import type { SshAgentLink } from './ssh-agent.ts';

/** The private folder for the files of a member's launch. */
export const filesDirOf = ({ stateDir }: Project, name: string): string => join(stateDir, 'members', nameKey(name));

/** Whether a sandbox can start with this environment, and the project has not turned it off. */
export type HasSandbox = (env: Environment) => Promise<boolean>;

/** Works out all that an adapter needs to launch a member, and writes the member's briefing and scripts. */
export class LaunchPlanner {
  constructor(
    private readonly project: Project,
    private readonly crew: CrewCommand,
    private readonly sshAgent: SshAgentLink,
    private readonly records: Records,
    private readonly hasSandbox: HasSandbox,
  ) {}

  async optionsFor(
    entry: RosterEntry,
    adapter: Adapter,
    place: Place,
    isResuming: boolean,
  ): Promise<LaunchOptions & { sandbox?: SandboxPlan }> {
    const { cwd } = entry;
    const { root } = this.project;
    if (!existsSync(cwd) || !statSync(cwd).isDirectory())
      throw new CrewError(`There is no folder ${cwd}. Make it, or name another.`);
    const [program = '', ...words] = entry.command ?? commandOf(adapter, place);
    const inherited = await this.#withWorktreePaths(place.env, cwd);
    const env = {
      ...paneEnvironment(inherited),
      ...this.sshAgent.follow(place.env),
      PATH: this.crew.pathFor(inherited, cwd),
      CREW_AGENT: entry.name,
      CREW_ROOT: root,
      CREW_TOKEN: entry.token,
      ...(entry.task && { CREW_TASK: entry.task }),
      ...(entry.port && { CREW_PORT: String(entry.port) }),
    };
    // Look on the person's own PATH, so that a program in the worktree cannot stand in for the client.
    const [file, ...leadingArgs] = findProgram(program, { ...env, PATH: this.crew.pathFor(place.env, cwd) }, cwd) ?? [];
    if (!file) {
      const remedy = entry.command
        ? 'Check the name and PATH.'
        : `Install ${adapter.title}, or set its command in the settings.`;
      throw new CrewError(`Cannot run "${oneLine(program)}": no such executable was found. ${remedy}`, 'unreachable');
    }
    if (adapter.kind === 'agent') this.crew.requireNode(env);
    const ownArgs = new OwnArgs(adapter.name, [file, ...leadingArgs, ...words]);
    const plan = adapter.kind === 'agent' && planFor(entry, this.project, filesDirOf(this.project, entry.name), env);
    const sandbox = plan && (await this.hasSandbox(place.env)) ? plan : undefined;
    const files = this.#filesFor(entry, adapter, sandbox);
    const servers = this.#serversFor(entry, adapter, place);
    return { ...entry, root, ownArgs, env, isResuming, servers, sandbox, ...files };
  }

  /** Points search paths at the member's worktree. Otherwise the member would test the main checkout's code. */
  async #withWorktreePaths(env: Environment, cwd: string): Promise<Environment> {
    const dir = findCheckout(cwd)?.dir;
    if (!dir || dir === this.project.root || !findCheckout(this.project.root)) return env;
    const checkouts = new Checkouts(this.project, dir);
    return checkouts.all.includes(dir) ? withOwnSearchPaths(checkouts, env) : env;
  }

  #filesFor(entry: RosterEntry, adapter: Adapter, sandbox: SandboxPlan | undefined) {
    const filesDir = filesDirOf(this.project, entry.name);
    const briefingFile = join(filesDir, 'briefing.md');
    const isBare = adapter.name === PROGRAM.name || adapter.name === SHELL.name;
    const usual = isBare && !entry.role && !entry.persona ? '' : writeBriefing(entry, this.project, this.records);
    const briefing = [usual, sandbox && describePlan(sandbox)].filter(Boolean).join('\n');
    mkdirSync(filesDir, { recursive: true });
    if (sandbox) prepareBox(sandbox);
    if (adapter.kind === 'agent') writeUnaskedWrapper(filesDir);
    if (briefing) writeFileSync(briefingFile, briefing);
    return {
      briefing,
      briefingFile,
      filesDir,
      sharedDir: this.project.sharedDir,
      relay: this.crew.installRelay(filesDir, entry.token),
      ...this.crew.installHook(filesDir, entry.token),
      bundled: this.crew.bundled,
    } satisfies Partial<LaunchOptions>;
  }

  #serversFor({ name, persona, permissions }: RosterEntry, adapter: Adapter, place: Place): Server[] {
    if (!persona || !findRecord(this.records, persona)) return [];
    const folderOf = (server: string) => sharedFolder(this.project, 'members', nameKey(name), server);
    return serversFor(loadPersona(this.records, persona), adapter, place, permissions, folderOf);
  }
}
