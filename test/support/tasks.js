import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Sandbox } from './sandbox.js';

export const CONFIG = '.claude/crew.config.json';

/** A repository with one commit and a configuration, and the steps of a task as a person would take them by hand. */
export class TaskSandbox extends Sandbox {
  constructor(config = {}, files = {}) {
    super();
    this.link('grep', 'rm');
    this.write('../bin/crew', `#!/bin/sh\nexec node '${this.script}' "$@"\n`, { mode: 0o755 });
    this.configure(config);
    this.commit({ 'src/a.txt': 'one\n', 'src/b.txt': 'one\n', 'README.md': 'Atlas\n', ...files });
  }

  configure(config) {
    this.write(CONFIG, JSON.stringify({ project: 'atlas', verify: 'true', ...config }));
  }

  /** Writes files in a checkout. */
  edit(files, dir = this.repo) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      writeFileSync(join(dir, path), content);
    }
  }

  /** Writes files in a checkout, and commits only those (and, the first time, the configuration). */
  commit(files, dir = this.repo) {
    this.edit(files, dir);
    const isFirst = !existsSync(join(this.repo, '.git', 'index'));
    this.git(
      '-C',
      dir,
      '--literal-pathspecs',
      'add',
      '--force',
      '--',
      ...Object.keys(files),
      ...(isFirst ? [CONFIG] : []),
    );
    this.git('-C', dir, 'commit', '--quiet', '--message', 'chore: change files');
  }

  tip(ref = 'main') {
    return this.git('rev-parse', ref);
  }

  async task(id) {
    return (await this.json('board')).find((task) => task.id === id);
  }

  /** A draft. `fields` are more lines of frontmatter. */
  async draft({ title = 'Change a', files = ['src/a.txt'], fields = '' } = {}) {
    const { id, path } = await this.json('spec', title, ...files.map((entry) => `--files=${entry}`));
    writeFileSync(path, readFileSync(path, 'utf8').replace('status: draft\n', `status: draft\n${fields}`));
    return { id, path };
  }

  /** An approved task with its worktree, and no agent. */
  async started(spec) {
    const task = await this.draft(spec);
    await this.crew('approve', task.id, '--yes');
    const [{ worktree, branch }] = await this.json('run', task.id, '--no-agent');
    return { ...task, dir: worktree, branch };
  }

  /** Makes changes in a task's worktree, and takes them through the gate and the review. */
  async pass({ id, dir }, changes) {
    this.edit(changes, dir);
    await this.crew('done', id);
    await this.crew('verdict', id, 'pass');
  }

  /** A task that is ready to merge. */
  async reviewed(changes = { 'src/a.txt': 'two\n' }, spec = {}) {
    const task = await this.started({ files: Object.keys(changes), ...spec });
    await this.pass(task, changes);
    return task;
  }
}
