// The cleaning up after a pipeline's stages: releasing their members, and reporting what they changed.
import { messageOf } from '../../protocol/errors.ts';
import { changesSince, needsWatching } from './checkout-watch.ts';
import { awaitedMembers, memberName } from './pipeline.ts';
import { authorAt } from './progress.ts';
import type { PipelineParts } from './runs.ts';

export function leftovers(parts: PipelineParts) {
  return [...finishedMembers(parts), ...endedWatches(parts)];
}

/** A member is released when its stage is over, unless its document is being challenged. */
function finishedMembers({ members, runs, mail }: PipelineParts) {
  const wanted = runs.open.flatMap((pipeline) => {
    const names = awaitedMembers(pipeline).map(({ name }) => name);
    const isChallenged = pipeline.steps[pipeline.at]?.judge === 'challenge';
    return isChallenged ? [...names, memberName(pipeline), memberName(pipeline, authorAt(pipeline))] : names;
  });
  const isFinishing = (name: string) => runs.finishing.has(name) && members.find(name)?.state === 'working';
  return members.roster.entries
    .filter(({ run, name }) => run && !wanted.includes(name) && !isFinishing(name))
    .map((entry) => ({ key: `stage ${entry.name}`, cleanUp: () => mail.dismiss(entry) }));
}

/** Reports what changed in the person's checkout, once no member is left that could run a command there. */
function endedWatches({ members, runs, project }: PipelineParts) {
  return runs.all.flatMap((pipeline) => {
    const { id, watch } = pipeline;
    const mayWrite = members.roster.entries.some((entry) => entry.run === id && entry.permissions !== 'read-only');
    if (!watch || needsWatching(pipeline) || mayWrite) return [];
    const cleanUp = async () => {
      const note = await changesSince(watch, project).catch(messageOf);
      const latest = runs.get(id);
      runs.save({ ...latest, watch: undefined, ...(note && { notes: [...latest.notes, note], isSeen: undefined }) });
    };
    return { key: `watch ${id}`, cleanUp };
  });
}
