import { statSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn } from '../../base/files.ts';
import { resolveLinks } from '../../base/inside.ts';
import { log } from '../../base/log.ts';
import { outputOf } from '../../base/run-program.ts';
import { doorIn } from '../../clients/adapter.ts';
import { CONFIG_FILE } from '../../project/config/config.ts';
import type { Project } from '../../project/project.ts';
import { placeOf } from '../../project/sandbox/access.ts';
import { connectSandbox, type Network } from '../../project/sandbox/network.ts';
import { OutwardPorts } from '../../project/sandbox/outward.ts';
import { describeRefusal, refusalIn } from '../../project/sandbox/refusals.ts';
import type { Sandbox, SandboxRequest } from '../../project/sandbox/spec.ts';
import { isRunning, removeBox } from '../../project/sandbox/stop.ts';
import type { Environment } from '../../protocol/wire.ts';
import { filesDirOf } from '../launch-options.ts';
import type { Member } from '../member.ts';
import type { Members } from '../members.ts';
import { type Answer, serveFolder, serveSocket } from './doors.ts';
import { environmentOutside, planOf } from './plan.ts';

/** A member's note of its running sandbox, and of the version of the settings that it was started with. */
const STARTED = 'sandbox';
type Started = { sandbox: Sandbox; version: string };

/** Starts a sandbox, or brings a running one up to date. That reads much and runs git, so it is a job. */
type Start = (request: SandboxRequest, env: Environment) => Promise<Sandbox>;

/** The members' sandboxes. Each starts with its member's first command, and ends with its member's processes. */
export class Sandboxes {
  readonly #links = new Map<Member, { network: Network; ports: OutwardPorts }>();
  readonly #doors = new WeakMap<Member, AbortController>();
  readonly #turns = new WeakMap<Member, Promise<unknown>>();

  constructor(
    private readonly project: Project,
    members: Members,
    private readonly start: Start,
    private readonly answerFor: (member: Member) => Answer,
  ) {
    members.on('joined', (member, isNew) => {
      // Its commands go on while the server is replaced, and may be downloading.
      if (!isNew && this.#runningFor(member)) this.ensure(member).catch(log);
      if (member.adapter.needsDoor && !planOf(member)) this.#openDoor(member);
      member.on('change', () => ['asleep', 'exited'].includes(member.state) && this.#disconnect(member));
    });
    members.on('leaving', (member) => {
      this.#disconnect(member);
      this.#doors.get(member)?.abort();
    });
    members.on('ended', ({ name }) => {
      if (!members.roster.find(name)) removeBox(join(filesDirOf(project, name), 'sandbox')).catch(log);
    });
  }

  /** Resolves when the member's commands can enter its sandbox. */
  ensure(member: Member): Promise<void> {
    const turn = Promise.resolve(this.#turns.get(member)).then(() => this.#ensure(member));
    this.#turns.set(
      member,
      turn.catch(() => {}),
    );
    return turn;
  }

  /** The folders that the person has let its commands write. */
  async allowedFolders(member: Member): Promise<string[]> {
    await this.ensure(member);
    const { folders = [] } = this.#runningFor(member)?.sandbox.network.access ?? {};
    return folders.map((path) => resolveLinks(placeOf(path, this.project.root, member.env.HOME)));
  }

  /** Words for the member on what the sandbox has refused the command that printed this, if anything. */
  refusalIn(member: Member, output: string): string {
    const [sandbox, link] = [this.#runningFor(member)?.sandbox, this.#links.get(member)];
    if (!sandbox || !link) return '';
    return describeRefusal(refusalIn(output, sandbox, this.project, member.env, link.network.takeRefused()));
  }

  /** Call at each of the member's events, since a server of its own may have begun to listen. */
  openPorts(member: Member): void {
    this.#links.get(member)?.ports.update();
  }

  /** Carries over what a command has added to git in the background, or before it was killed. */
  async takeCommits(member: Member): Promise<void> {
    const plan = planOf(member);
    if (plan?.kind !== 'worktree' || !this.#runningFor(member)) return;
    const objects = join(plan.box, 'git', 'objects');
    if (namesIn(objects).some((name) => name.length === 2 && namesIn(join(objects, name)).length > 0))
      await outputOf(plan.run, ['/bin/sh', '-c', ':'], { cwd: '/', env: {} }).catch(log);
  }

  async #ensure(member: Member): Promise<void> {
    const { dir, box, kind } = planOf(member)!;
    const { env, entry, adapter, notes } = member;
    const version = this.#settingsVersion();
    let started = this.#runningFor(member);
    if (started?.version !== version) {
      const shown = adapter.filesForCommands?.(env) ?? [];
      const request = { dir, box, env, shown, isThrowaway: kind === 'copy', token: entry.token };
      started = {
        sandbox: await this.start({ ...request, running: started?.sandbox }, environmentOutside(member)),
        version,
      };
      notes.set(STARTED, started);
      this.#disconnect(member);
    }
    if (this.#links.has(member)) return;
    const network = await connectSandbox(started.sandbox, (socket) => serveSocket(socket, this.answerFor(member)));
    this.#links.set(member, { network, ports: new OutwardPorts(started.sandbox) });
    if (member.isGone) this.#disconnect(member);
  }

  #openDoor(member: Member): void {
    const life = new AbortController();
    this.#doors.set(member, life);
    try {
      serveFolder(doorIn(filesDirOf(this.project, member.name)), this.answerFor(member), life.signal);
    } catch (error) {
      log(error);
    }
  }

  #runningFor({ notes }: Member): Started | undefined {
    const started = notes.get<Started>(STARTED);
    return started && isRunning(started.sandbox) ? started : undefined;
  }

  #disconnect(member: Member): void {
    const link = this.#links.get(member);
    this.#links.delete(member);
    link?.network.close();
    link?.ports.close();
  }

  /** Changes when the person may have allowed more, or less. */
  #settingsVersion(): string {
    const { root, stateDir } = this.project;
    const files = [join(root, CONFIG_FILE), join(stateDir, 'accepted.json')];
    return files.map((path) => statSync(path, { throwIfNoEntry: false })?.ctimeMs).join();
  }
}
