import type { Call } from '../../crew/call.ts';
import { serverCommand } from '../../crew/server-command.ts';
import { CrewError } from '../../protocol/errors.ts';
import { text } from '../../protocol/params.ts';
import { handIn } from '../pipeline/hand-in.ts';
import type { PipelineParts } from '../pipeline/parts.ts';

export default serverCommand({
  summary: "Hand in the document of one's stage in a run",
  topic: 'For agents',
  params: { document: { ...text('Its whole text, in Markdown'), required: true, isPiped: true } },
  server: 'running',
  isTool: true,

  run({ document: text }, { app, actor, member }: Call<PipelineParts>) {
    if (actor.kind !== 'member') throw new CrewError("Only a run's own member hands in its document.", 'failed');
    const { run, document, label } = handIn(app.runs, member!.entry, text);
    return { run: run.id, document, result: label, isBuilder: Boolean(member!.entry.task) };
  },

  format: ({ document, result, isBuilder }) => ({
    out: `${document} is taken${result ? `: ${result}` : ''}. ${isBuilder ? 'Call done when the code is ready.' : 'End your turn.'}\n`,
  }),
});
