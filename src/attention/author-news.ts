import { join } from 'node:path';
import * as z from 'zod/mini';
import { log } from '../base/log.ts';
import { Stored } from '../base/stored.ts';
import type { Need } from '../protocol/snapshot.ts';
import type { TaskInfo } from '../protocol/tasks.ts';
import { oneLine } from '../protocol/text.ts';
import type { AttentionParts } from './parts.ts';

interface News {
  /** Stays the same for as long as the task waits for the same thing. */
  key: string;
  task: TaskInfo;
  text: string;
}

/** Tells the member who wrote a spec when its task is ready or stuck, once each time. */
export class AuthorNews {
  /** On disk, since a task may still be waiting after a reboot. */
  readonly #told: Stored<string[]>;

  constructor(private readonly app: Pick<AttentionParts, 'project' | 'members' | 'mail' | 'tasks'>) {
    this.#told = new Stored(join(app.project.stateDir, 'told.json'), z.array(z.string()), [], { isDisposable: true });
  }

  update(needs: Need[]): void {
    const { members, mail, tasks } = this.app;
    const news = needs.flatMap((need) => {
      const { kind, subject, run } = need;
      const own = kind === 'task' && !run ? (need.task ?? subject) : undefined;
      const id = kind === 'crash' ? members.roster.find(subject)?.task : own;
      const task = id ? tasks.infos.find((each) => each.id === id) : undefined;
      return (task?.author && newsOn(task, need)) || [];
    });
    const told = this.#told.value;
    if (news.length === told.length && news.every(({ key }) => told.includes(key))) return;
    try {
      this.#told.save(news.map(({ key }) => key));
      for (const { key, task, text } of news) if (!told.includes(key)) mail.notify(task.author!, text);
    } catch (error) {
      log(error);
    }
  }
}

function newsOn(task: TaskInfo, { id, kind, subject, text, details }: Need): News | undefined {
  const { waitsFor, stage, note } = task;
  const isOwnWait = id === `task ${task.id} ${waitsFor}`;
  // Until a task is started and once it is merged, it is with the person, and nothing has gone wrong.
  if ((isOwnWait || task.wayOn) && ['draft', 'approved', 'merged'].includes(stage)) return undefined;
  // The title and the cause may be another agent's words, which must not pass for crew's.
  const quoted = (words: string) => JSON.stringify(oneLine(words));
  const say = (state: string) => ({
    key: `${id} ${isOwnWait && waitsFor !== 'merge' ? details : ''}`,
    task,
    text: `Task ${task.id}, ${quoted(task.title)}, ${state} It is in the person's Needs you.`,
  });
  if (!isOwnWait) return say(`is stuck: ${quoted(kind === 'crash' ? `${subject} ${text}` : text)}.`);
  if (waitsFor === 'merge') return say('is ready to merge: its gate and its review have passed.');
  if (waitsFor === 'verdict') return say("is ready for the person's review.");
  return say(`is stuck${waitsFor === 'answer' ? ' on a question' : ''}: ${quoted(note || text)}.`);
}
