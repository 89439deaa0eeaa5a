import { join } from 'node:path';
import { expect } from 'vitest';
import { Staffed } from './staffed.js';

/** A stage's document. `inputs` are references, and `outputs` maps each of its anchors to who it is for. */
export function documentOf(body, { inputs = [], outputs = {} } = {}) {
  const list = (items) => (items.length > 0 ? items : ['none']).map((item) => `- ${item}\n`).join('');
  return [
    `# Document\n\n${body}\n\n## Handoff Record\n`,
    `### Inputs consumed\n${list(inputs.map((reference) => `\`${reference}\` → used`))}`,
    `### Outputs for next agents\n${list(Object.entries(outputs).map(([reference, to]) => `\`${reference}\` → ${to}`))}`,
    '### Decisions NOT covered by inputs\n- none\n',
  ].join('');
}

export const FILES = '## Files\n\n- `a.txt`: the change';
export const blocking = (vector, count = 1) =>
  `## Vector ${vector}: It\n\n${'- BLOCKING: It will not do\n'.repeat(count)}\n## Revision request\n\nMend it.`;
export const ANSWERED = { inputs: ['01.5-plan-critique.md#revision-request'] };

/** Shell commands for a scripted member's turn. */
export const hands = (body = 'All is well.', record = undefined) => handsText(documentOf(body, record));
export const handsText = (text) => `crew hand-in <<'END'\n${text}\nEND`;
export const builds = (text = 'good') => `echo ${text} > a.txt; ${hands('Built.')}\ncrew done`;

/** A repository whose runs are staffed by scripted members. `turns` names them as in the first run. */
export class Piped extends Staffed {
  constructor(turns, config) {
    super({ tasks: [], turns, config });
  }

  /** Waits until the run has these fields, and returns all of them. */
  async runReaches(fields, id = 'r1') {
    const read = async () => (await this.json('runs')).find((run) => run.id === id);
    await expect
      .poll(read, { interval: 400 })
      .toMatchObject(fields)
      .catch(async (error) => {
        const screens = await Promise.all(
          (await this.json('list')).map(async ({ name }) => `${name}:\n${await this.crew('screen', name)}`),
        );
        throw new Error(
          `${error.message}\n${await this.crew('runs', id)}${await this.crew('board')}${screens.join('')}`,
        );
      });
    return read();
  }

  async approvePlan() {
    const { task } = await this.runReaches({ status: 'waiting' });
    await this.crew('approve', task, '--yes');
  }

  document(folder, name) {
    return this.read(join('.claude/pipeline', folder, name));
  }
}
