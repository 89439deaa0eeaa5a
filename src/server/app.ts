import { EventEmitter, setMaxListeners } from 'node:events';
import { fileURLToPath } from 'node:url';
import { AuthorNews } from '../attention/author-news.ts';
import { Absence } from '../attention/away/absence.ts';
import { Notifier } from '../attention/away/notifier.ts';
import { Turns } from '../attention/away/turns.ts';
import { EventLog } from '../attention/event-log.ts';
import { Needs } from '../attention/needs.ts';
import { Neighbours } from '../attention/neighbours/neighbours.ts';
import { StatusSubscribers, summarizeCrew } from '../attention/neighbours/status-subscribers.ts';
import type { AttentionParts } from '../attention/parts.ts';
import { TouchCounter } from '../attention/touch-counter.ts';
import { UncaughtFault } from '../attention/uncaught-fault.ts';
import { attempt } from '../base/attempt.ts';
import { holdBundles } from '../base/bundles.ts';
import type { Kept } from '../base/kept.ts';
import { log } from '../base/log.ts';
import { adoptMembers } from '../crew/adopt.ts';
import { restoreBriefing } from '../crew/briefing.ts';
import type { Call } from '../crew/call.ts';
import { CrewCommand } from '../crew/crew-command.ts';
import { Crews } from '../crew/crews.ts';
import { Externals } from '../crew/externals.ts';
import { LastScreens } from '../crew/last-screens.ts';
import { Launcher } from '../crew/launcher.ts';
import { Mailbox } from '../crew/mail/mailbox.ts';
import { MessageQueue } from '../crew/mail/message-queue.ts';
import { MessageRouter } from '../crew/mail/message-router.ts';
import type { Member } from '../crew/member.ts';
import { Members } from '../crew/members.ts';
import { Requests } from '../crew/requests.ts';
import { Roles } from '../crew/roles/roles.ts';
import { ToolCallPolicy } from '../crew/roles/tool-call-policy.ts';
import { Roster } from '../crew/roster.ts';
import { CommandPolicy } from '../crew/sandbox/command-policy.ts';
import { Sandboxes } from '../crew/sandbox/sandboxes.ts';
import { Sleep } from '../crew/sleep/sleep.ts';
import { SshAgentLink } from '../crew/ssh-agent.ts';
import { presenceOf } from '../crew/stations/showing.ts';
import { Stations } from '../crew/stations/stations.ts';
import { ToolSessions } from '../crew/tools/sessions.ts';
import { Usage } from '../crew/usage.ts';
import { Watchdog } from '../crew/watchdog.ts';
import { PipelineWork } from '../mission/pipeline/pipeline-work.ts';
import { Runs } from '../mission/pipeline/runs.ts';
import { MissionWatch } from '../mission/record/watch.ts';
import { inspectConfig } from '../project/config/config.ts';
import { paneEnvironment } from '../project/environment.ts';
import { Jobs } from '../project/jobs.ts';
import { LiveSettings } from '../project/live-settings.ts';
import type { Project } from '../project/project.ts';
import { findSandbox } from '../project/sandbox/programs.ts';
import { serverDaemon } from '../project/start-server.ts';
import type { Need, Snapshot } from '../protocol/snapshot.ts';
import type { Environment, Install } from '../protocol/wire.ts';
import type { OpenPane } from '../pty/host/messages.ts';
import type { HostLink } from '../pty/remote/host-link.ts';
import { scopeOf } from '../tasks/gate/write-guard.ts';
import type { TaskJobs } from '../tasks/jobs.ts';
import { ConflictWatch } from '../tasks/runner/conflict-watch.ts';
import { PullWatch } from '../tasks/runner/pull-watch.ts';
import { Runner } from '../tasks/runner/runner.ts';
import { SleepWatch } from '../tasks/runner/sleep-watch.ts';
import { TaskWatch } from '../tasks/runner/task-watch.ts';
import { TaskWork } from '../tasks/runner/task-work.ts';
import { relinkWorktrees } from '../tasks/worktrees/relink.ts';
import { JobThread } from '../ui/job-thread.ts';
import { Calls } from './calls.ts';
import { carryOut } from './dispatch.ts';
import { memberTools } from './member-tools.ts';
import { answerSandbox } from './sandbox-door.ts';
import { snapshotOf } from './snapshot.ts';
import { Viewers } from './viewer/viewers.ts';

/** The parts of one crew, wired together. */
export class App extends EventEmitter<{ idle: []; stopped: []; restarting: [] }> implements AttentionParts {
  readonly project: Project;
  readonly crews = new Crews(process.env);
  readonly kept: Kept;
  readonly settings: LiveSettings;
  readonly sshAgent: SshAgentLink;
  readonly jobs: Jobs;
  readonly tasks: TaskWatch;
  readonly runner: Runner;
  readonly runs: Runs;
  readonly taskWork: TaskWork;
  readonly launcher: Launcher;
  readonly externals: Externals;
  readonly members: Members;
  readonly mail: MessageQueue;
  readonly requests: Requests;
  readonly roles: Roles;
  readonly toolPolicy: ToolCallPolicy;
  readonly sandboxes: Sandboxes;
  readonly toolSessions: ToolSessions;
  readonly stations: Stations;
  readonly messageRouter: MessageRouter;
  readonly mission: MissionWatch;
  readonly watchdog: Watchdog;
  readonly usage: Usage;
  readonly sleep: Sleep;
  readonly lastScreens: LastScreens;
  readonly turns: Turns;
  readonly eventLog: EventLog;
  readonly notifier: Notifier;
  readonly uncaught: UncaughtFault;
  readonly absence: Absence;
  readonly neighbours: Neighbours;
  readonly statusSubscribers = new StatusSubscribers();
  readonly calls = new Calls();
  readonly viewers = new Viewers(this);
  readonly #life = new AbortController();
  readonly stopping = this.#life.signal;
  readonly #needs = new Needs();
  readonly #touches = new TouchCounter(this);
  readonly #authorNews: AuthorNews;
  readonly #watches: { stop(): void }[];
  #commands = 0;
  #isAnnounced = false;
  #stopping: Promise<void> | undefined;
  #pending: NodeJS.Immediate | undefined;
  #needsTimer: NodeJS.Timeout | undefined;

  constructor(
    found: Project,
    sshAgentPath: string,
    readonly host: HostLink,
    panes: OpenPane[],
  ) {
    super();
    this.kept = host.kept;
    setMaxListeners(0, this.stopping);
    const project = this.crews.withName(found);
    const script = fileURLToPath(new URL('crew.cjs', import.meta.url));
    const command = new CrewCommand(script, project);
    this.jobs = new Jobs(project.root, script, (env) => command.requireNode(env), this.kept.section('jobs'));
    const findBundle = holdBundles(command.bundled('.'), project.stateDir);
    JobThread.findBundle = findBundle;
    this.project = project;
    this.settings = new LiveSettings(project);
    this.sshAgent = new SshAgentLink(sshAgentPath);
    this.launcher = new Launcher(project, command, this.sshAgent, host, (env) => this.#hasSandbox(env));
    this.launcher.viewerSize = () => this.viewers.paneSize;
    this.externals = new Externals(project);
    this.members = new Members(
      new Roster(project.stateDir, project.root),
      this.externals,
      this.launcher,
      this.kept.section('ending'),
    );
    this.mail = new MessageQueue(project, this.members, new Mailbox(project.stateDir), this.kept.section('mail'));
    this.requests = new Requests(this.mail, this.kept, (request) => carryOut(this, request));
    this.roles = new Roles(project, this.members, this.mail.mailbox);
    this.sandboxes = new Sandboxes(
      project,
      this.members,
      (request, env) => this.jobs.of<TaskJobs>()('sandbox', request, { env }),
      (member) => (request, signal) => answerSandbox(this, member, request, signal),
    );
    this.toolPolicy = new ToolCallPolicy(
      project,
      this.members,
      this.roles,
      (id) => scopeOf(project, id),
      ({ name }, what, note) =>
        this.requests.add({
          actor: { kind: 'member', name },
          what,
          topic: 'git',
          action: { note },
          done: 'was approved. Make exactly that call again now.',
        }),
      new CommandPolicy(project, this.sandboxes, this.settings),
    );
    this.toolSessions = new ToolSessions(project, this.members, (token) => memberTools(this, token));
    this.stations = new Stations({ project, members: this.members, mail: this.mail }, findBundle);
    this.messageRouter = new MessageRouter(this);
    this.mission = new MissionWatch(project, this.members, this.mail);
    this.tasks = new TaskWatch(project);
    if (this.tasks.repository) relinkWorktrees(this.tasks.repository);
    this.runner = new Runner(this.members, this.mail, this.requests, this.kept);
    const { environments } = this.runner;
    this.runs = new Runs(project, this.tasks, ({ id, task }) => !environments.of(id, task));
    const pipelineWork = new PipelineWork(this);
    this.taskWork = new TaskWork(this, (task) => pipelineWork.pipelineRoleOf(task));
    this.runner.add(this.taskWork);
    this.runner.add(pipelineWork);
    this.sleep = new Sleep(this);
    // These watches change nothing, so the server's own environment will do where a task has none.
    const run = this.jobs.of<TaskJobs>();
    this.#watches = [
      new PullWatch(this.tasks, (id) => run('sync', { id }, { env: environments.of(id) ?? process.env })),
      new ConflictWatch(this.tasks, this.members, () => run('conflicts', {}, { env: process.env })),
      new SleepWatch(this),
    ];
    this.watchdog = new Watchdog(this.members, this.mail, () => this.settings.current, this.kept.section('watchdog'));
    this.lastScreens = new LastScreens(this.members, project);
    this.usage = new Usage(project.stateDir, this.members);
    this.turns = new Turns(this.members, this.mail.mailbox);
    this.eventLog = new EventLog(this);
    this.notifier = new Notifier(this);
    this.#authorNews = new AuthorNews(this);
    this.uncaught = new UncaughtFault(project.stateDir);
    this.neighbours = new Neighbours(project);

    this.members.on('joined', (member) => this.#onJoined(member));
    this.tasks.on('change', () => this.#noteTasks());
    this.settings.on('change', () => this.watchdog.check());
    const { settings, members, mail, mission, requests, roles, watchdog, usage } = this;
    const { tasks, runs, notifier, uncaught, neighbours, stations, sleep } = this;
    const crewParts = [settings, members, mail, requests, roles.assignments, watchdog, usage, stations, sleep];
    const otherParts = [mission, tasks, runs, notifier, uncaught, neighbours];
    for (const part of [...crewParts, ...otherParts] as EventEmitter[]) part.on('change', () => this.#publishSoon());
    usage.on('rest', () => members.isEmpty && this.#publishSoon());
    adoptMembers(panes, host, this);
    mail.recover();
    this.runner.wake();
    this.stations.start();
    this.notifier.know(this.needs);
    this.absence = new Absence(this);
    // Tasks may have moved while no server ran.
    this.#noteTasks();
  }

  get isStopping(): boolean {
    return this.#stopping !== undefined;
  }

  /** Nothing would be lost if the server ended now. */
  get isIdle(): boolean {
    const { members, requests, externals, runner, notifier } = this;
    const isBusy = this.#commands + requests.all.length + externals.live.length > 0 || runner.isBusy || notifier.isBusy;
    return members.isEmpty && !this.usage.isBusy && (this.isStopping || !(isBusy || this.stations.link));
  }

  /** What waits for the person in this crew, without the needs of other crews. */
  get needs(): Need[] {
    return this.#needs.list(this);
  }

  /** Keeps the server up for work that may outlast the viewer who began it. */
  async keepAliveDuring<T>(work: () => Promise<T>): Promise<T> {
    this.#commands++;
    try {
      return await work();
    } finally {
      this.#commands--;
      this.publish();
    }
  }

  prepareWorktree(name: string, { env, signal }: Pick<Call, 'env' | 'signal'>) {
    return this.jobs.of<TaskJobs>()('worktree', { name }, { env: paneEnvironment(env), signal });
  }

  /** Makes this crew known to the machine's others, under a new name if one is given. */
  register(newName?: string): void {
    this.project.name = this.crews.register(this.project, newName).name;
    this.#publishSoon();
  }

  /** Registers this crew, once. A server that only answers a command does not, or it would flicker in other crews' lists. */
  announce(): void {
    if (this.#isAnnounced) return;
    this.#isAnnounced = true;
    try {
      this.register();
    } catch (error) {
      // This crew still works, though other crews cannot find it.
      log(error);
    }
  }

  snapshot(glance = summarizeCrew(this)): Snapshot {
    return snapshotOf(this, glance);
  }

  /** Shows viewers the latest state now, for a step that depends on it. */
  publish(): void {
    clearImmediate(this.#pending);
    clearTimeout(this.#needsTimer);
    this.#pending = undefined;
    const glance = summarizeCrew(this);
    this.viewers.update(this.snapshot(glance));
    this.statusSubscribers.update(glance);
    this.stations.link?.show(presenceOf(this, glance.needs));
    this.notifier.update(glance.needs);
    this.#touches.update(glance.needs);
    if (!this.isStopping) this.#authorNews.update(glance.needs);
    const { changesAt } = this.#needs;
    if (changesAt) this.#needsTimer = setTimeout(() => this.publish(), changesAt - Date.now() + 1);
    if (this.isIdle) return void this.emit('idle');
    this.announce();
    this.host.start();
  }

  stop(): Promise<void> {
    this.viewers.closeAll('The crew was stopped.');
    this.statusSubscribers.dispose();
    this.runner.stop();
    this.toolSessions.dispose();
    for (const watch of this.#watches) watch.stop();
    this.#life.abort();
    const looked = Promise.all(this.members.all.map(({ pane }) => pane.look()));
    this.#stopping ??= Promise.allSettled([this.stations.link?.close(), looked.then(() => this.members.stop())])
      .then(() => this.usage.update([]))
      .then(() => void this.emit('stopped'));
    return this.#stopping;
  }

  async restart(install: Install | undefined): Promise<void> {
    await this.host.leaveTo(serverDaemon(this.project, install));
    this.emit('restarting');
  }

  dispose(): void {
    const { jobs, settings, mission, tasks, sshAgent, notifier, neighbours } = this;
    for (const part of [jobs, settings, mission, tasks, sshAgent, notifier, neighbours]) part.dispose();
  }

  async #hasSandbox(env: Environment): Promise<boolean> {
    if (typeof findSandbox(env) === 'string') return false;
    const isOn = Boolean(inspectConfig(this.project).config.sandbox);
    return isOn || !(await this.jobs.of<TaskJobs>()('isSandboxOff', {}, { env }));
  }

  #onJoined(member: Member): void {
    this.viewers.follow(member);
    member.on('change', () => {
      if (member.state === 'working') attempt(() => restoreBriefing(member.entry, this.project, this.launcher.records));
    });
    this.announce();
  }

  #noteTasks(): void {
    const { infos } = this.tasks;
    this.eventLog.noteTasks(infos);
    if (infos.length > 0 && !this.crews.has(this.project)) this.announce();
  }

  #publishSoon(): void {
    this.#pending ??= setImmediate(() => this.publish());
  }
}
