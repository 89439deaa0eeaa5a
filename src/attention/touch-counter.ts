import { log } from '../base/log.ts';
import type { Need } from '../protocol/snapshot.ts';
import type { Touch } from '../protocol/tasks.ts';
import { noteTouch } from '../tasks/touches.ts';
import type { AttentionParts } from './parts.ts';

const KINDS: Partial<Record<Need['kind'], Touch['kind']>> = { question: 'dialog', request: 'request', mail: 'message' };

/** Counts each dialog, request and message with which a task's worker or reviewer gets into Needs you. */
export class TouchCounter {
  #counted = new Set<string>();

  constructor(private readonly app: Pick<AttentionParts, 'project' | 'members'>) {}

  update(needs: Need[]): void {
    const { project, members } = this.app;
    const earlier = this.#counted;
    this.#counted = new Set();
    for (const { id, kind, subject, text, since } of needs) {
      const task = KINDS[kind] && members.roster.find(subject)?.task;
      if (!task) continue;
      // The next server must arrive at the same key. A message's `since` is only when this server first saw it.
      const key = kind === 'mail' ? id : `${id} ${since}`;
      this.#counted.add(key);
      try {
        if (!earlier.has(key)) noteTouch(project, task, key, KINDS[kind]!, `${subject}: ${text}`);
      } catch (error) {
        log(error);
      }
    }
  }
}
