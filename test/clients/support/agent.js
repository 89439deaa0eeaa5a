import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';

const PATIENCE = ['--timeout', '20'];

/** A member that runs a real client, driven through crew's own commands. */
export class Agent {
  constructor(sandbox, name, model) {
    this.sandbox = sandbox;
    this.name = name;
    this.model = model;
  }

  screen() {
    return this.sandbox.crew('screen', this.name);
  }

  keys(...keys) {
    return this.sandbox.crew('keys', this.name, ...keys);
  }

  /** Waits for a state, or without one until it is at rest. Returns what crew says about it. */
  is(state) {
    return this.#run('wait', this.name, ...(state ? ['--state', state] : []), ...PATIENCE);
  }

  shows(pattern) {
    return this.#run('wait', this.name, '--text', pattern.source ?? pattern, ...PATIENCE);
  }

  /** Sends a message and waits for its receipt. */
  async tell(text) {
    const [delivery] = (await this.#run('message', this.name, '--wait', ...PATIENCE, '--', text)).deliveries;
    expect(delivery.status).toBe('accepted');
    return delivery;
  }

  /** Sends a message, which must still be waiting after a second. */
  async holds(text, reason) {
    const { stdout } = await this.sandbox.run(['message', this.name, text, '--json', '--timeout', '1']);
    const [delivery] = JSON.parse(stdout).deliveries;
    expect(delivery, await this.screen()).toMatchObject({ status: 'queued', reason });
    return delivery;
  }

  /** Waits until all mail is dealt with. These messages must each have reached the model once. */
  async got(...deliveries) {
    await this.is();
    for (const { id } of deliveries) {
      expect(await this.sandbox.message(id), await this.screen()).toMatchObject({ status: 'accepted' });
      expect(this.model.timesHeard(`[crew ${id} `), this.model.heard).toBe(1);
    }
  }

  /** Has the model call a tool, and waits for the end of the turn. Returns the tool's result. */
  async calls(tool) {
    this.model.willCall(tool);
    await this.got(await this.tell('Use a tool.'));
    return this.model.toolResult;
  }

  /** Has the model call a tool, and waits for the dialog that shows this text. */
  async asks(tool, question) {
    this.model.willCall(tool);
    await this.tell('Ask for a tool.');
    await this.shows(question);
    return this.is('blocked');
  }

  /** Chooses Yes. Clients ignore keys for a moment after a dialog opens, so it is pressed until it is taken. */
  async approve(question) {
    const press = async () => {
      if ((await this.screen()).includes(question)) await this.keys('Enter');
      return this.screen();
    };
    await expect.poll(press, { interval: 200 }).not.toContain(question);
  }

  /** Starts a turn that lasts until the function returned is called. */
  async works(text) {
    const finish = this.model.willWait();
    const { id } = await this.tell(text);
    await expect.poll(() => this.model.heard).toContain(id);
    await this.is('working');
    return finish;
  }

  has(path) {
    return existsSync(join(this.sandbox.repo, path));
  }

  async #run(command, ...args) {
    const { exitCode, stdout, stderr } = await this.sandbox.run([command, '--json', ...args]);
    if (exitCode !== 0) throw new Error(`crew ${command} failed: ${stderr}${stdout}\n${await this.screen()}`);
    return JSON.parse(stdout);
  }
}
