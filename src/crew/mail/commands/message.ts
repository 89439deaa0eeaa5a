import { resolve } from 'node:path';
import { Unanswered } from '../../../project/ask-server.ts';
import { EXIT, exitCodeOf, messageOf } from '../../../protocol/errors.ts';
import { isFinal } from '../../../protocol/messages.ts';
import { serverCommand } from '../../server-command.ts';
import { requireAttachable } from '../attachable.ts';
import { delivered, letterParams } from './shared.ts';

export default serverCommand({
  summary: 'Send a message, which arrives when the recipient can safely take it',
  topic: 'Messages',
  params: letterParams,
  examples: [
    'crew message flint "Rebase on main" --wait',
    'git diff | crew message all -',
    'crew message api:ada "See this" --file report.md',
  ],
  server: ({ target }) => (/:|all-/i.test(target) ? 'start' : 'stored'),
  isRepeatable: true,
  doing: ({ target }) => `Delivering to ${target}`,
  isTool: true,

  async run(args, call) {
    const { app, actor: sender, cwd, signal, attempt } = call;
    for (const path of args.file ?? []) await requireAttachable(call, resolve(cwd, path));
    return { deliveries: await app.messageRouter.send(args, { sender, cwd, signal, attempt }) };
  },

  format(result, { wait, timeout }) {
    const isLate = (wait || timeout !== undefined) && !result.deliveries.every(isFinal);
    const note = 'crew: Timed out. The message is still on its way; crew cancel takes it back.';
    return { ...delivered(result), ...(isLate && { note, exitCode: EXIT.failed }) };
  },

  /** When the command fails, `--json` still gives a delivery that names the target. */
  inCaller: ({ target: to }, send) =>
    send().catch((error) => {
      const reason = messageOf(error);
      const status = error instanceof Unanswered ? 'uncertain' : 'failed';
      return {
        value: { deliveries: [{ id: '', to, status, reason }] },
        note: `crew: ${reason}`,
        exitCode: exitCodeOf(error),
      };
    }),
});
