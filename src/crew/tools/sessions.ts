// Finds the sessions that members' relays open, with this server or before it, and has their requests answered.
import { mkdirSync, rmSync, unwatchFile, watch, watchFile, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { namesIn } from '../../base/files.ts';
import { log } from '../../base/log.ts';
import type { Project } from '../../project/project.ts';
import type { Tool } from '../../protocol/command.ts';
import type { Members } from '../members.ts';
import { sessionPrefix, sessionsDir, WAKE } from './relay.ts';
import { logUnlessGone, ring, Session } from './session.ts';

/** Only for when the system has no watch left to give. */
const POLL_MS = 50;

export class ToolSessions {
  readonly #dir: string;
  readonly #sessions = new Map<string, Session>();
  #stopWatching: (() => void) | undefined;

  constructor(
    project: Project,
    private readonly members: Members,
    private readonly toolsFor: (token: string) => Tool[],
  ) {
    this.#dir = sessionsDir(project);
    members.on('joined', () => this.start()).on('ended', () => this.#sweep());
    members.on('reassigned', () => {
      for (const session of this.#sessions.values()) attempt(() => session.refresh());
    });
  }

  /** Serves the members that are there now, beginning with the requests that have waited. May be called again. */
  start(): void {
    try {
      this.#watch();
    } catch (error) {
      log(error);
    }
    // The rest of the server must have heard of a member before that member's calls run.
    setImmediate(() => this.#sweep());
  }

  /** Leaves running calls as they are, for the next server to find. */
  dispose(): void {
    this.#stopWatching?.();
    this.#stopWatching = undefined;
  }

  /** Watches a file and not the folder, since macOS reports a folder's changes late. */
  #watch(): void {
    const wake = join(this.#dir, WAKE);
    const look = () => this.#look();
    mkdirSync(this.#dir, { recursive: true, mode: 0o700 });
    writeFileSync(wake, '', { flag: 'a' });
    this.dispose();
    const watcher = attempt(() => watch(wake, { persistent: false }, look).on('error', log));
    if (!watcher) watchFile(wake, { persistent: false, interval: POLL_MS }, look);
    this.#stopWatching = () => (watcher ? watcher.close() : unwatchFile(wake, look));
  }

  #look(): void {
    if (!this.#stopWatching) return;
    const names = this.#names();
    for (const [name, session] of this.#sessions) {
      if (names.includes(name)) continue;
      session.close();
      this.#sessions.delete(name);
    }
    for (const name of names) {
      try {
        (this.#sessions.get(name) ?? this.#open(name))?.takeRequests();
      } catch (error) {
        logUnlessGone(error);
      }
    }
  }

  /** The session of a member that is not back yet waits. */
  #open(name: string): Session | undefined {
    const token = this.#tokens().get(prefixOf(name));
    if (!token || !this.members.withToken(token)) return undefined;
    const onListed = () => this.members.withToken(token)?.noteTools();
    const session = new Session(join(this.#dir, name), () => this.toolsFor(token), onListed);
    this.#sessions.set(name, session);
    return session;
  }

  /** Removes what killed relays and former members have left. */
  #sweep(): void {
    const tokens = this.#tokens();
    for (const name of this.#names()) {
      const dir = join(this.#dir, name);
      if (!tokens.has(prefixOf(name)) || !ring(dir)) attempt(() => rmSync(dir, { recursive: true, force: true }));
    }
    this.#look();
  }

  #names(): string[] {
    return (attempt(() => namesIn(this.#dir)) ?? []).filter((name) => name !== WAKE);
  }

  #tokens(): Map<string, string> {
    return new Map(this.members.roster.entries.map(({ token }) => [sessionPrefix(token), token]));
  }
}

const prefixOf = (name: string): string => name.split('.')[0]!;
