// The command `crew map propose`.
import { localCommand } from '../../project/local-command.ts';
import { openRepository } from '../../tasks/task.ts';
import { describeProposal, proposalsOf } from '../maps/propose.ts';
import { planFile, plansNamed } from './shared/maps.ts';

export default localCommand({
  summary: "Print the writes that a plan's decisions, dead ends and boundaries propose for the memory graph",
  topic: 'Planning',
  params: { file: planFile },

  run({ file }, { project }) {
    const proposals = proposalsOf(plansNamed(openRepository(project), file));
    if (proposals.length === 0) return { value: proposals, note: 'Nothing is settled yet.' };
    const lines = proposals.map((proposal) => `- ${describeProposal(proposal)}\n`).join('');
    return { value: proposals, out: `## Graph writes proposed\n\n${lines}` };
  },
});
