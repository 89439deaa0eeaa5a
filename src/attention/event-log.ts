import { EventEmitter } from 'node:events';
import {
  appendFileSync,
  closeSync,
  constants,
  existsSync,
  fstatSync,
  openSync,
  readFileSync,
  renameSync,
} from 'node:fs';
import { join } from 'node:path';
import { type Project, sharedFolder } from '../project/project.ts';
import type { CrewEvent } from '../protocol/events.ts';
import { describeStatus, hasGoneWrong } from '../protocol/messages.ts';
import type { TaskInfo } from '../protocol/tasks.ts';
import { oneLine } from '../protocol/text.ts';
import type { AttentionParts } from './parts.ts';
import { describeStage, TaskChanges } from './task-changes.ts';

const ROTATE_BYTES = { events: 4 * 1024 * 1024, history: 16 * 1024 * 1024 };
const { O_APPEND, O_CREAT, O_NOFOLLOW, O_NONBLOCK, O_WRONLY } = constants;

/** What happened in a crew: JSON lines for programs, and `.crew/history.md` for people and agents. */
export class EventLog extends EventEmitter<{ event: [CrewEvent] }> {
  readonly #project: Project;
  readonly #path: string;
  readonly #taskChanges: TaskChanges;
  #hasWarned = false;

  constructor({ project, members, mail, roles, turns, runs }: AttentionParts) {
    super();
    this.setMaxListeners(0);
    this.#project = project;
    this.#path = join(project.stateDir, 'events.jsonl');
    this.#taskChanges = new TaskChanges(project.stateDir);

    members.on('joined', (member) => {
      const { name, client, summonedBy } = member.entry;
      this.#add(
        { type: 'summoned', member: name, client, by: summonedBy, text: `${summonedBy} summoned ${name} (${client})` },
        '',
      );
      let last = '';
      member.on('change', () => {
        const { state, detail } = member.info;
        const text = `${name} is ${state}${detail ? `: ${detail}` : ''}`;
        if (text !== last)
          this.#add({ type: 'state', member: name, state, detail, text }, state === 'exited' ? '' : undefined);
        last = text;
      });
    });
    runs.on('event', (event) => this.#add(event, ''));
    turns.on('ended', (turn) => {
      const text = `${turn.member} ${turn.outcome === 'done' ? 'finished' : 'failed'} a turn`;
      this.#add({ type: 'turn', ...turn, text }, undefined);
    });
    members.on('released', (member) => this.#add({ type: 'released', member, text: `${member} was released` }, ''));
    mail.mailbox.on('added', (message) => {
      const { id, from, to, status, reason, text } = message;
      const outcome = hasGoneWrong(message) ? ` (${describeStatus(message)})` : '';
      this.#add(
        { type: 'message', member: to, id, from, status, reason, text: `${from} wrote ${id} to ${to}${outcome}` },
        text,
      );
    });
    mail.mailbox.on('advanced', (message) => {
      const { id, to, status, reason } = message;
      const text = `${id} to ${to} is ${describeStatus(message)}`;
      this.#add({ type: 'delivery', member: to, id, status, reason, text }, hasGoneWrong(message) ? '' : undefined);
    });
    roles.on('taken', (member, role) => {
      this.#add(
        { type: 'role', member, role: role ?? null, text: `${member} ${role ? `is the ${role}` : 'has no role'}` },
        '',
      );
    });
    roles.assignments.on('moved', ({ id, worker, state, files }) => {
      this.#add({ type: 'assignment', member: worker, id, state, files, text: `${id} of ${worker} is ${state}` }, '');
    });
  }

  /** Adds an event for each of these tasks that has moved. */
  noteTasks(tasks: TaskInfo[]): void {
    try {
      for (const task of this.#taskChanges.take(tasks)) {
        const { id, title, status, merged, waitsFor } = task;
        const text = `task ${id} is ${status === 'review' ? 'in ' : ''}${describeStage(task)}`;
        this.#add({ type: 'task', member: task.worker, id, title, status, merged, waitsFor, text }, '');
      }
    } catch (error) {
      this.#warn(error);
    }
  }

  recent(count: number): CrewEvent[] {
    const lines = this.#lines();
    return lines.slice(Math.max(0, lines.length - count)).flatMap(parseEvent);
  }

  /** Both times are included. Each line begins with its time, so the others need not be parsed. */
  between(since: number, until: number): CrewEvent[] {
    const start = (time: number) => `{"time":"${new Date(time).toISOString()}`;
    const [from, to] = [start(since), start(until + 1)];
    return this.#lines()
      .filter((line) => line >= from && line < to)
      .flatMap(parseEvent);
  }

  #lines(): string[] {
    const text = [`${this.#path}.old`, this.#path]
      .map((path) => (existsSync(path) ? readFileSync(path, 'utf8') : ''))
      .join('');
    return text.split('\n').slice(0, -1);
  }

  /** With a body, even an empty one, the event goes into the history too. */
  #add(fields: Pick<CrewEvent, 'type' | 'member' | 'text'> & Record<string, unknown>, body: string | undefined): void {
    const event: CrewEvent = { time: new Date().toISOString(), ...fields };
    this.emit('event', event);
    try {
      append(this.#path, `${JSON.stringify(event)}\n`, ROTATE_BYTES.events, `${this.#path}.old`);
      if (body === undefined) return;
      const dir = sharedFolder(this.#project);
      // Indented, a message is a code block: it cannot pass for an entry or for markup.
      const quoted = body && `\n${body.replace(/^/gm, '      ')}\n\n`;
      const entry = `- ${event.time.slice(0, 19)}Z ${oneLine(event.text).replace(/[<[]/g, '\\$&')}\n${quoted}`;
      append(join(dir, 'history.md'), entry, ROTATE_BYTES.history, join(dir, `history-${Date.now()}.md`));
    } catch (error) {
      this.#warn(error);
    }
  }

  /** These files only report. The work that they report on goes on without them. */
  #warn(error: unknown): void {
    if (!this.#hasWarned) console.error(error);
    this.#hasWarned = true;
  }
}

function parseEvent(line: string): CrewEvent | [] {
  try {
    return JSON.parse(line) as CrewEvent;
  } catch {
    // Torn by a crash.
    return [];
  }
}

function append(path: string, text: string, maxBytes: number, archive: string): void {
  const fd = openSync(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_NONBLOCK, 0o600);
  try {
    appendFileSync(fd, text);
    if (fstatSync(fd).size > maxBytes) renameSync(path, archive);
  } finally {
    closeSync(fd);
  }
}
