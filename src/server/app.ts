import { EventEmitter } from 'node:events';
import { fileURLToPath } from 'node:url';
import type { Project } from '../core/project.ts';
import { CrewCommand } from '../crew/crew-command.ts';
import { Launcher } from '../crew/launcher.ts';
import { Mailbox } from '../crew/mail/mailbox.ts';
import { Post } from '../crew/mail/post.ts';
import { Members } from '../crew/members.ts';
import { Roster } from '../crew/roster.ts';
import { SshAgentLink } from '../crew/ssh-agent.ts';
import { MissionWatch } from '../mission/watch.ts';
import type { Snapshot } from '../protocol/snapshot.ts';
import { LiveSettings } from './live-settings.ts';
import { Needs } from './needs.ts';
import { Requests } from './requests.ts';
import { Viewers } from './viewer/viewers.ts';

const SHOWN_MESSAGES = 200;

/** The parts of one crew, wired together. */
export class App extends EventEmitter<{ idle: []; stopped: [] }> {
  readonly project: Project;
  readonly settings: LiveSettings;
  readonly sshAgent: SshAgentLink;
  readonly launcher: Launcher;
  readonly members: Members;
  readonly post: Post;
  readonly mission: MissionWatch;
  readonly requests: Requests;
  readonly viewers = new Viewers(this);
  readonly #needs = new Needs();
  #stopping: Promise<void> | undefined;
  #pending: NodeJS.Immediate | undefined;
  #needsTimer: NodeJS.Timeout | undefined;

  constructor(project: Project, sshAgentPath: string) {
    super();
    const command = new CrewCommand(fileURLToPath(new URL('crew.cjs', import.meta.url)), project.stateDir);
    this.project = project;
    this.settings = new LiveSettings(project);
    this.sshAgent = new SshAgentLink(sshAgentPath);
    this.launcher = new Launcher(project, command, this.sshAgent);
    this.launcher.viewerSize = () => this.viewers.paneSize;
    this.members = new Members(new Roster(project.stateDir), this.launcher);
    this.members.on('joined', (member) => this.viewers.follow(member));
    this.post = new Post(project, this.members, new Mailbox(project.stateDir));
    this.mission = new MissionWatch(project, this.members, this.post);
    this.requests = new Requests(this.post);
    for (const part of [this.settings, this.members, this.post, this.mission, this.requests] as EventEmitter[]) {
      part.on('change', () => this.#publishSoon());
    }
  }

  get isStopping(): boolean {
    return this.#stopping !== undefined;
  }

  /** Nothing would be lost if the server ended now. */
  get isIdle(): boolean {
    return this.members.isEmpty && (this.isStopping || this.requests.all.length === 0);
  }

  snapshot(): Snapshot {
    return {
      name: this.project.name,
      members: this.members.all.map(({ info }) => info),
      needs: this.#needs.list(this),
      messages: this.post.mailbox.all.slice(-SHOWN_MESSAGES),
      isMuted: this.post.isMuted,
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
    this.#stopping ??= this.members.stop().finally(() => this.emit('stopped'));
    return this.#stopping;
  }

  dispose(): void {
    for (const part of [this.settings, this.mission, this.sshAgent]) part.dispose();
    this.post.mailbox.close();
  }

  #publishSoon(): void {
    this.#pending ??= setImmediate(() => this.publish());
  }
}
