// What happened in a crew: JSON lines for programs, and `.crew/history.md` for people and agents.
import { EventEmitter } from 'node:events';
import { appendFileSync, closeSync, fstatSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { openToAppend } from '../base/files.ts';
import { Journal } from '../base/journal.ts';
import { log } from '../base/log.ts';
import { Stored } from '../base/stored.ts';
import { WOKEN } from '../crew/sleep/sleep.ts';
import type { NewEvent } from '../mission/pipeline/runs.ts';
import { type Project, sharedFolder } from '../project/project.ts';
import type { CrewEvent } from '../protocol/events.ts';
import { describeStatus, hasGoneWrong } from '../protocol/messages.ts';
import type { TaskInfo } from '../protocol/tasks.ts';
import { oneLine } from '../protocol/text.ts';
import type { AttentionParts } from './parts.ts';

const ROTATE_BYTES = { events: 4 * 1024 * 1024, history: 16 * 1024 * 1024 };
const eventSchema = z.looseObject({
  time: z.string(),
  type: z.custom<CrewEvent['type']>((type) => typeof type === 'string'),
  member: z.string(),
  text: z.string(),
});
const stagesSchema = z.nullable(z.record(z.string(), z.string()));
const journalAt = (path: string) => new Journal(path, eventSchema, { isDisposable: true });

export class EventLog extends EventEmitter<{ event: [CrewEvent] }> {
  readonly #project: Project;
  readonly #path: string;
  /** Each task's last known stage. It is kept on disk, because commands also move tasks while no server runs. */
  readonly #stages: Stored<z.infer<typeof stagesSchema>>;
  /** Opened at the first event, so that a damaged file cannot keep the server from starting. */
  #journal: Journal<CrewEvent> | undefined;
  #hasWarned = false;

  constructor({ project, members, mail, roles, turns, runs }: AttentionParts) {
    super();
    this.setMaxListeners(0);
    this.#project = project;
    this.#path = join(project.stateDir, 'events.jsonl');
    this.#stages = new Stored(join(project.stateDir, 'task-stages.json'), stagesSchema, null, { isDisposable: true });

    members.on('joined', (member, isNew) => {
      const { name, client, summonedBy } = member.entry;
      const text = `${summonedBy} summoned ${name} (${client})`;
      if (isNew && !member.notes.get(WOKEN))
        this.#add({ type: 'summoned', member: name, client, by: summonedBy, text });
      let last = '';
      member.on('change', () => {
        const { state, detail } = member.info;
        const text = `${name} is ${state}${detail ? `: ${detail}` : ''}`;
        if (text !== last) this.#add({ type: 'state', member: name, state, detail, text }, state === 'exited');
        last = text;
      });
    });
    runs.on('event', (event) => this.#add(event));
    turns.on('ended', (turn) => {
      const text = `${turn.member} ${turn.outcome === 'done' ? 'finished' : 'failed'} a turn`;
      this.#add({ type: 'turn', ...turn, text }, false);
    });
    members.on('released', (member) => this.#add({ type: 'released', member, text: `${member} was released` }));
    mail.mailbox.on('added', (message) => {
      const { id, from, to, status, reason } = message;
      const text = `${from} wrote ${id} to ${to}${hasGoneWrong(message) ? ` (${describeStatus(message)})` : ''}`;
      this.#add({ type: 'message', member: to, id, from, status, reason, text }, true, message.text);
    });
    mail.mailbox.on('advanced', (message) => {
      const { id, to, status, reason } = message;
      const text = `${id} to ${to} is ${describeStatus(message)}`;
      this.#add({ type: 'delivery', member: to, id, status, reason, text }, hasGoneWrong(message));
    });
    roles.on('taken', (member, role) => {
      const text = `${member} ${role ? `is the ${role}` : 'has no role'}`;
      this.#add({ type: 'role', member, role: role ?? null, text });
    });
    roles.assignments.on('moved', ({ id, worker, state, files }) => {
      this.#add({ type: 'assignment', member: worker, id, state, files, text: `${id} of ${worker} is ${state}` });
    });
  }

  /** Adds an event for each of these tasks that has moved. A crew's very first call only notes their stages. */
  noteTasks(tasks: TaskInfo[]): void {
    const known = this.#stages.value;
    const moved = tasks.filter((task) => known?.[task.id] !== storedStage(task));
    try {
      if (moved.length > 0 || !known)
        this.#stages.save({ ...known, ...Object.fromEntries(moved.map((task) => [task.id, storedStage(task)])) });
      for (const task of known ? moved : []) {
        const { id, title, status, merged, waitsFor } = task;
        const waiting = waitsFor ? `, and waits for ${waitsFor}` : '';
        const text = `task ${id} is ${status === 'review' ? 'in ' : ''}${stageName(task)}${waiting}`;
        this.#add({ type: 'task', member: task.worker, id, title, status, merged, waitsFor, text });
      }
    } catch (error) {
      this.#warn(error);
    }
  }

  recent(count: number): CrewEvent[] {
    const events = this.#read((_, fromEnd) => fromEnd <= count);
    return events.slice(Math.max(0, events.length - count));
  }

  /** Both times are included. Each line begins with its time, so lines outside the range need not be parsed. */
  between(since: number, until: number): CrewEvent[] {
    const start = (time: number) => `{"time":"${new Date(time).toISOString()}`;
    const [from, to] = [start(since), start(until + 1)];
    return this.#read((line) => line >= from && line < to);
  }

  #read(isWanted: (line: string, fromEnd: number) => boolean): CrewEvent[] {
    return [`${this.#path}.old`, this.#path].flatMap((path) => journalAt(path).read(isWanted));
  }

  /** Only the history shows `body`, below the event's line. */
  #add(fields: NewEvent, isForHistory = true, body = ''): void {
    const event: CrewEvent = { time: new Date().toISOString(), ...fields };
    this.emit('event', event);
    try {
      this.#journal ??= journalAt(this.#path);
      this.#journal.append([event]);
      if (this.#journal.size > ROTATE_BYTES.events) this.#journal.rotate(`${this.#path}.old`, []);
      if (!isForHistory) return;
      // Indented, a message is a code block: it cannot pass for an entry or for markup.
      const quoted = body && `\n${body.replace(/^/gm, '      ')}\n\n`;
      const entry = `- ${event.time.slice(0, 19)}Z ${oneLine(event.text).replace(/[<[]/g, '\\$&')}\n${quoted}`;
      addToHistory(sharedFolder(this.#project), entry);
    } catch (error) {
      this.#warn(error);
    }
  }

  /** Logs only the first fault. The crew works on without its event log and history. */
  #warn(error: unknown): void {
    if (!this.#hasWarned) log(error);
    this.#hasWarned = true;
  }
}

const stageName = ({ status, stage, merged }: TaskInfo) => (merged ? 'merged' : stage === 'dropped' ? stage : status);

/** The format of task-stages.json, which is never shown. With another format, every task would seem to have moved. */
const storedStage = (task: TaskInfo) => stageName(task) + (task.waitsFor ? `, and waits for ${task.waitsFor}` : '');

function addToHistory(dir: string, text: string): void {
  const path = join(dir, 'history.md');
  const fd = openToAppend(path);
  try {
    appendFileSync(fd, text);
    if (fstatSync(fd).size > ROTATE_BYTES.history) renameSync(path, join(dir, `history-${Date.now()}.md`));
  } finally {
    closeSync(fd);
  }
}
