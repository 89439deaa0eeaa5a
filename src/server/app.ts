import { EventEmitter } from 'node:events';
import { fileURLToPath } from 'node:url';
import type { Project } from '../core/project.ts';
import { CrewCommand } from '../crew/crew-command.ts';
import { Crews } from '../crew/crews.ts';
import { Externals } from '../crew/externals.ts';
import { Launcher } from '../crew/launcher.ts';
import { Mailbox } from '../crew/mail/mailbox.ts';
import { Post } from '../crew/mail/post.ts';
import { Switchboard } from '../crew/mail/switchboard.ts';
import type { Member } from '../crew/member.ts';
import { Members } from '../crew/members.ts';
import { Conduct } from '../crew/roles/conduct.ts';
import { Roles } from '../crew/roles/roles.ts';
import { Roster } from '../crew/roster.ts';
import { SshAgentLink } from '../crew/ssh-agent.ts';
import { Usage } from '../crew/usage.ts';
import { Watchdog } from '../crew/watchdog.ts';
import { Runner } from '../mission/runner/runner.ts';
import { TaskWatch } from '../mission/runner/task-watch.ts';
import { MissionWatch } from '../mission/watch.ts';
import type { MemberInfo } from '../protocol/members.ts';
import type { Snapshot } from '../protocol/snapshot.ts';
import { oneLine } from '../protocol/text.ts';
import { Chronicle } from './chronicle.ts';
import { LiveSettings } from './live-settings.ts';
import { Needs } from './needs.ts';
import { Requests } from './requests.ts';
import { Viewers } from './viewer/viewers.ts';

const SHOWN_MESSAGES = 200;

/** The parts of one crew, wired together. */
export class App extends EventEmitter<{ idle: []; stopping: []; stopped: [] }> {
  readonly project: Project;
  readonly crews = new Crews(process.env);
  readonly settings: LiveSettings;
  readonly sshAgent: SshAgentLink;
  readonly command: CrewCommand;
  readonly tasks: TaskWatch;
  readonly runner: Runner;
  readonly launcher: Launcher;
  readonly externals: Externals;
  readonly members: Members;
  readonly post: Post;
  readonly requests: Requests;
  readonly roles: Roles;
  readonly conduct: Conduct;
  readonly switchboard: Switchboard;
  readonly mission: MissionWatch;
  readonly watchdog: Watchdog;
  readonly usage: Usage;
  readonly chronicle: Chronicle;
  readonly viewers = new Viewers(this);
  readonly #needs = new Needs();
  #stopping: Promise<void> | undefined;
  #pending: NodeJS.Immediate | undefined;
  #needsTimer: NodeJS.Timeout | undefined;

  constructor(found: Project, sshAgentPath: string) {
    super();
    this.setMaxListeners(0);
    const project = this.crews.withName(found);
    const command = new CrewCommand(fileURLToPath(new URL('crew.cjs', import.meta.url)), project);
    this.command = command;
    this.project = project;
    this.settings = new LiveSettings(project);
    this.sshAgent = new SshAgentLink(sshAgentPath);
    this.launcher = new Launcher(project, command, this.sshAgent);
    this.launcher.viewerSize = () => this.viewers.paneSize;
    this.externals = new Externals(project);
    this.members = new Members(new Roster(project.stateDir), this.externals, this.launcher);
    this.post = new Post(project, this.members, new Mailbox(project.stateDir));
    this.requests = new Requests(this.post);
    this.roles = new Roles(project, this.members, this.post.mailbox);
    this.conduct = new Conduct(project, this.members, this.roles, ({ name }, what, allow) =>
      this.requests.add({
        actor: { kind: 'member', name },
        what,
        topic: 'git',
        run: async () => allow(),
        done: 'was approved. Run exactly that command now.',
      }),
    );
    this.switchboard = new Switchboard(this);
    this.mission = new MissionWatch(project, this.members, this.post);
    this.tasks = new TaskWatch(project);
    this.runner = new Runner({ ...this, settings: () => this.settings.require() });
    this.watchdog = new Watchdog(this.members, this.post, () => this.settings.current);
    this.usage = new Usage(project.stateDir);
    this.chronicle = new Chronicle(this);

    this.members.on('joined', (member) => this.#welcome(member));
    this.settings.on('change', () => this.watchdog.check());
    const { settings, members, post, mission, requests, roles, watchdog, usage } = this;
    for (const part of [
      settings,
      members,
      post,
      mission,
      requests,
      roles.assignments,
      watchdog,
      usage,
      this.tasks,
    ] as EventEmitter[]) {
      part.on('change', () => this.#publishSoon());
    }
    post.recover();
  }

  get isStopping(): boolean {
    return this.#stopping !== undefined;
  }

  /** Nothing would be lost if the server ended now. */
  get isIdle(): boolean {
    return (
      this.members.isEmpty &&
      (this.isStopping || (this.requests.all.length + this.externals.live.length === 0 && !this.runner.isBusy))
    );
  }

  /** Makes this crew known to the machine's others, under a new name if one is given. */
  register(newName?: string): void {
    this.project.name = this.crews.register(this.project, newName).name;
    this.#publishSoon();
  }

  describe(member: Member): MemberInfo {
    const task = this.roles.assignments.open.findLast(({ worker, verifier }) =>
      [worker, verifier].includes(member.name),
    );
    return { ...member.info, task: member.entry.task ?? task?.id ?? null };
  }

  snapshot(): Snapshot {
    return {
      name: this.project.name,
      members: this.members.all.map((member) => this.describe(member)),
      stopped: this.members.stopped.map(({ name, slot }) => ({ name, slot })),
      externals: this.externals.live.map(({ name }) => oneLine(name)),
      assignments: this.roles.assignments.all,
      tasks: this.tasks.infos,
      costs: this.usage.costs,
      needs: this.#needs.list(this),
      messages: this.post.mailbox.all.slice(-SHOWN_MESSAGES),
      isMuted: this.post.isMuted,
      isWatchdogOn: this.watchdog.isOn,
      mission: this.mission.state,
      settings: this.settings.current,
    };
  }

  /** Shows viewers the latest state now, for a step that depends on it. */
  publish(): void {
    clearImmediate(this.#pending);
    clearTimeout(this.#needsTimer);
    this.#pending = undefined;
    this.viewers.update(this.snapshot());
    const { changesAt } = this.#needs;
    if (changesAt) this.#needsTimer = setTimeout(() => this.publish(), changesAt - Date.now() + 1);
    if (this.isIdle) this.emit('idle');
  }

  stop(): Promise<void> {
    this.viewers.closeAll('The crew was stopped.');
    this.runner.stop();
    this.emit('stopping');
    const lastCosts = this.members.all.map((member) => this.usage.update(member));
    this.#stopping ??= Promise.allSettled([this.members.stop(), ...lastCosts]).then(() => void this.emit('stopped'));
    return this.#stopping;
  }

  dispose(): void {
    for (const part of [this.settings, this.mission, this.tasks, this.sshAgent]) part.dispose();
    this.post.mailbox.close();
  }

  #welcome(member: Member): void {
    this.viewers.follow(member);
    member.on('change', () => member.state !== 'working' && this.usage.update(member));
    try {
      this.register();
    } catch (error) {
      // The member is running. Only other crews cannot find it.
      console.error(error);
    }
  }

  #publishSoon(): void {
    this.#pending ??= setImmediate(() => this.publish());
  }
}
