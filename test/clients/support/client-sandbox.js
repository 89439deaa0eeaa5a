import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CODE_CACHE, Sandbox } from '../../support/sandbox.js';
import { Agent } from './agent.js';
import { MockModel } from './model.js';

const INSTALLED = fileURLToPath(new URL('../installed/node_modules', import.meta.url));

// Unlike os.networkInterfaces(), this lists interfaces that are down too.
const interfaces = readFileSync('/proc/net/dev', 'utf8').match(/[^\s:]+(?=:)/g);
if (interfaces.some((name) => name !== 'lo')) {
  throw new Error(`Real clients run only with no network but loopback; found ${interfaces}. Use npm run test:clients.`);
}

/** A sandbox that has real clients on its PATH, each set up to use a mock model of its own. */
export class ClientSandbox extends Sandbox {
  constructor(options) {
    super(options);
    // A real client keeps its own cache there, which belongs in the scratch home. Only crew's compiled code is shared.
    delete this.env.XDG_CACHE_HOME;
    const [shared, own] = [join(CODE_CACHE, 'crew'), join(this.home, '.cache/crew')];
    mkdirSync(own, { recursive: true, mode: 0o700 });
    for (const name of existsSync(shared) ? readdirSync(shared) : []) symlinkSync(join(shared, name), join(own, name));
    this.link('ps', 'bwrap');
  }

  /** Returns the member that would run this client. */
  async install(client, { name = client.name, isTrusted = true } = {}) {
    const model = await MockModel.start(client);
    const setting = { url: model.url, key: model.key, trusted: isTrusted ? [this.repo] : [] };
    symlinkSync(join(INSTALLED, client.executable), join(this.bin, client.name));
    Object.assign(this.env, client.env(setting));
    for (const [path, content] of Object.entries(client.files(setting))) this.write(`../home/${path}`, content);
    return new Agent(this, name, client, model);
  }

  subfolder() {
    return dirname(this.write('packages/app/index.txt', ''));
  }

  worktree() {
    const path = join(this.repo, 'trees', 'side');
    this.git('commit', '--quiet', '--allow-empty', '--message=First');
    this.git('worktree', 'add', '--quiet', path);
    return path;
  }
}

/** A new sandbox with one client in it, for a member named ada. */
export function prepare(client, { isTrusted } = {}) {
  return new ClientSandbox().install(client, { name: 'ada', isTrusted });
}

/** Summons a client in a new sandbox, without waiting for it to start. */
export async function summon(client, { flags = [], env, isTrusted, wrapper } = {}) {
  const ada = await prepare(client, { isTrusted });
  Object.assign(ada.sandbox.env, env);
  if (wrapper) ada.sandbox.settings({ clients: { [client.name]: { command: `node '${wrapper}' ${client.name}` } } });
  await ada.summon(...flags);
  return ada;
}
