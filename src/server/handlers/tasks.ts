import { paneEnvironment } from '../../clients/environment.ts';
import { chooseClients } from '../../clients/task-clients.ts';
import { BY_PERSON } from '../../protocol/tasks.ts';
import type { Handlers } from '../call.ts';

const ONLY_LOOK = ['card', 'look', 'plan', 'save-comment'];

export const taskHandlers = {
  async drive({ check, client, reviewClient, task: id }, call) {
    const { app, env, member, cwd } = call;
    // A tool's client gives it only part of the member's environment.
    const full = member?.env ?? env;
    const chosen = check
      ? chooseClients({ client, reviewClient }, { env: full, cwd, settings: app.settings.require() })
      : undefined;
    if (!check) await app.runner.drive(full);
    const worker = app.tasks.infos.find((info) => info.id === id)?.worker;
    const stopped = app.members.stopped.filter(({ task, name }) => id && (task === id || name === worker));
    for (const { name } of stopped) await call.run('resume', { name });
    const staffed = app.tasks.infos.filter(({ worker }) => app.members.find(worker));
    return {
      workers: Object.fromEntries(staffed.map(({ id, worker }) => [id, worker])),
      reviewClient: chosen && (chosen.reviewer?.name ?? BY_PERSON),
    };
  },

  async dismiss(_, { app }) {
    await app.runner.drive();
    return null;
  },

  /** For the dashboard. Git runs in a child process, so that typing never waits for it. */
  // The person may leave the dashboard while it runs.
  command: ({ word }, { app, env }) =>
    app.staysFor(async () => {
      try {
        return { out: await app.command.run(word, paneEnvironment(env)) };
      } finally {
        // A decision sets work going, and a server that has just started has no other environment for it.
        if (!ONLY_LOOK.includes(word[0]!)) await app.runner.drive(env);
      }
    }),
} satisfies Partial<Handlers>;
