import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect } from 'vitest';

const PATIENCE = ['--timeout', '90'];

/** A member that runs a real client, driven through crew's own commands. */
export class Agent {
  constructor(sandbox, name, client, model) {
    this.sandbox = sandbox;
    this.name = name;
    this.client = client;
    this.model = model;
  }

  summon(...flags) {
    return this.sandbox.crew('summon', this.name, '--client', this.client.name, ...flags);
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
  async tell(text, ...flags) {
    const [delivery] = (await this.#run('message', this.name, '--wait', ...PATIENCE, ...flags, '--', text)).deliveries;
    expect(delivery.status).toBe('accepted');
    return delivery;
  }

  /** Sends a message, which must still be waiting after a second. */
  async holds(text, reason) {
    const { stdout } = await this.sandbox.run(['message', this.name, text, '--json', '--timeout', '1']);
    const [delivery] = JSON.parse(stdout).deliveries;
    expect(delivery, await this.screen()).toMatchObject({ status: 'queued', reason: expect.stringMatching(reason) });
    return delivery;
  }

  /** It must not come to rest within a second. */
  async staysBusy() {
    const { stderr } = await this.sandbox.run(['wait', this.name, '--timeout', '1']);
    expect(stderr, await this.screen()).toContain('Timed out');
  }

  /** Types one line as the person, and submits it. */
  async submits(text, key = this.client.submitKey ?? 'Enter') {
    await this.keys(text);
    await this.shows(text);
    await this.keys(key);
  }

  /** The person's own prompt, and the turn that follows. */
  async says(text) {
    await this.submits(text);
    await expect.poll(() => this.model.heard).toContain(text);
    await this.is();
  }

  /** Waits until all mail is dealt with. These messages must each have reached the model once. */
  async got(...deliveries) {
    await this.is();
    const [mail, screen] = await Promise.all([this.sandbox.json('inbox', '-n', '1000'), this.screen()]);
    for (const { id } of deliveries) {
      // One that a hook has carried into a running turn has no receipt.
      const status = expect.toBeOneOf(['accepted', 'submitted']);
      expect(
        mail.find((message) => message.id === id),
        screen,
      ).toMatchObject({ status, reason: null });
      expect(this.model.timesSeen(`[crew ${id} `), screen).toBe(1);
    }
  }

  /** What follows a message's header in the model's context, or is in the file that it names there. */
  textOf({ id }) {
    const rest = this.model.seen.split(`[crew ${id} from person] `)[1];
    expect(rest, `Message ${id} never reached the model, which heard:\n${this.model.heard.slice(-500)}`).toBeDefined();
    const path = /^This message is in a file\. Read all of it: (\S+)/.exec(rest)?.[1];
    return path ? { text: readFileSync(path, 'utf8'), isFile: true } : { text: rest, isFile: false };
  }

  /** Has the model call a tool, and waits for the end of the turn. Returns the tool's result. */
  async calls(tool) {
    this.model.willCall(tool);
    const { id } = await this.tell('Use a tool.');
    await this.is();
    expect(this.model.timesSeen(`[crew ${id} `)).toBe(1);
    return this.model.toolResult;
  }

  async callsWithApproval(tool) {
    await this.asks(tool, this.client.texts.permission);
    await this.approve(this.client.texts.permission);
    await this.is();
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
  async works(text, ...flags) {
    const finish = this.model.willWait();
    const { id } = await this.tell(text, ...flags);
    await expect.poll(() => this.model.heard).toContain(id);
    await this.is('working');
    return finish;
  }

  has(path) {
    return existsSync(resolve(this.sandbox.repo, path));
  }

  async #run(command, ...args) {
    const { exitCode, stdout, stderr } = await this.sandbox.run([command, '--json', ...args]);
    if (exitCode === 0) return JSON.parse(stdout);
    const mail = await this.sandbox.crew('inbox', '-n', '10');
    throw new Error(`crew ${command} failed: ${stderr}${stdout}\n${await this.screen()}\n${mail}`);
  }
}
