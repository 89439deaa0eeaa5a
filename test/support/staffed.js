import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { Sandbox } from './sandbox.js';

const SCRIPTED_AGENT = fileURLToPath(new URL('scripted-agent.js', import.meta.url));

export const PASS = 'crew verdict "$CREW_TASK" pass';
export const changes = (finding) => `crew verdict "$CREW_TASK" changes "${finding}"`;
export const build = (file, text = 'good') => `echo ${text} > ${file} && crew done`;

/** A repository whose tasks are staffed by scripted agents. Its verify fails on a text file that says "bad". */
export class Staffed extends Sandbox {
  /** `tasks` gives each task's frontmatter, from 001 on. `turns` gives each member's shell commands. */
  constructor({ tasks = ['files: [a.txt]'], turns = {}, config = {} }) {
    super();
    this.link('grep');
    const command = `node ${SCRIPTED_AGENT} ${join(this.base, 'agents')}`;
    this.settings({
      forcedClient: 'scripted',
      reviewClient: 'scripted',
      clients: {
        other: { command, permissions: { 'read-only': '--read-only' } },
        scripted: {
          command,
          model: '--model {model}',
          models: { critical: 'large' },
          permissions: { 'read-only': '--read-only' },
        },
      },
    });
    this.write('../agents/turns.json', JSON.stringify(turns));
    this.write('.claude/crew.config.json', JSON.stringify({ project: 'atlas', verify: '! grep bad *.txt', ...config }));
    this.write('.claude/crew/project.md', 'Keep it small.\n');
    this.ids = tasks.map((fields, index) => {
      const id = String(index + 1).padStart(3, '0');
      this.write(
        `.claude/tasks/${id}-job.md`,
        `---\nid: ${id}\nstatus: draft\n${fields}\n---\n# Job ${id}\n\nDo it.\n`,
      );
      return id;
    });
    this.git('add', '--all');
    this.git('commit', '--quiet', '--message', 'Begin');
  }

  async start() {
    for (const id of this.ids) await this.crew('approve', id, '--yes');
    await this.crew('run', '--all');
    return this;
  }

  prompts(name) {
    const path = `../agents/${name}.log`;
    return existsSync(join(this.repo, path))
      ? this.read(path)
          .trimEnd()
          .split('\n')
          .map((line) => JSON.parse(line))
      : [];
  }

  /** Waits until a task's card has these fields. */
  async reaches(id, fields) {
    await expect
      .poll(() => this.json('card', id), { interval: 400 })
      .toMatchObject(fields)
      .catch(async (error) => {
        throw new Error(`${error.message}\n${await this.crew('board')}`, { cause: error });
      });
  }

  async hasMembers(...names) {
    const running = async () => (await this.json('list')).map(({ name }) => name).sort();
    await expect.poll(running, { interval: 200 }).toEqual(names);
  }
}

/** A shell command that lasts until the test writes a file of this name beside the repository. */
export const until = (name) => `until [ -e "$HOME/../${name}" ]; do sleep 0.05; done`;
