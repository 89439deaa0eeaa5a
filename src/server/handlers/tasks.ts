import { paneEnvironment } from '../../crew/environment.ts';
import { chooseClients } from '../../mission/runner/staff.ts';
import { workerName } from '../../protocol/tasks.ts';
import type { Handlers } from '../call.ts';

export const taskHandlers = {
  async drive({ check, client, reviewClient }, { app, env, member, cwd }) {
    // A tool's client gives it only part of the member's environment.
    const full = member?.env ?? env;
    if (check) chooseClients({ client, reviewClient }, { env: full, cwd, settings: app.settings.require() });
    else await app.runner.drive(full);
    const staffed = app.tasks.tasks.filter(({ id }) => app.members.find(workerName(id)));
    return { workers: Object.fromEntries(staffed.map(({ id }) => [id, workerName(id)])) };
  },

  async dismiss(_, { app }) {
    await app.runner.drive();
    return null;
  },

  /** For the dashboard. Git runs in a child process, so that typing never waits for it. */
  async command({ word }, { app, env }) {
    try {
      return { out: await app.command.run(word, paneEnvironment(env)) };
    } finally {
      // A decision sets work going, and a server that has just started has no other environment for it.
      if (word[0] !== 'card') await app.runner.drive(env);
    }
  },
} satisfies Partial<Handlers>;
