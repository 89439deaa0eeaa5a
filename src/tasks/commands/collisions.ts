import { task } from '../../protocol/params.ts';
import { oneLine } from '../../protocol/text.ts';
import { collisionsOf } from '../worktrees/collisions.ts';
import { checkoutHere, taskCommand } from './shared/context.ts';

export default taskCommand({
  summary: "List other branches' commits that touch a task's files",
  topic: 'Checks',
  params: { task },
  isRepeatable: true,
  isTool: true,
  doing: 'Reading the other branches',

  run({ task }, { find, project }) {
    const hits = collisionsOf(find(task), checkoutHere(project));
    const rows = hits.map((hit) => `${hit.branch}  ${hit.commit} ${oneLine(hit.subject)}  [${oneLine(hit.path)}]\n`);
    return { value: hits, out: rows.join('') };
  },
});
