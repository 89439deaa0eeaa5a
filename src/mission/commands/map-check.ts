// The command `crew map check`.
import { localCommand } from '../../project/local-command.ts';
import { EXIT } from '../../protocol/errors.ts';
import { plural } from '../../protocol/text.ts';
import { checkoutHere } from '../../tasks/commands/shared/context.ts';
import { errorsIn } from '../../tasks/plans/map.ts';
import { openPlanFile } from '../../tasks/plans/plan.ts';
import { checkPlan, describeFindings } from '../maps/check.ts';
import { mapFile } from './shared/maps.ts';

export default localCommand({
  summary: 'Report every fault of a map, each with its node',
  topic: 'Planning',
  params: { file: mapFile },
  examples: ['crew map check .claude/plans/plan.json'],

  run({ file }, { project }) {
    const plan = openPlanFile(file, checkoutHere(project));
    const findings = checkPlan(plan, checkoutHere(project));
    const errors = errorsIn(findings).length;
    const nodes = plan.maps.reduce((sum, { parts }) => sum + parts.size, 0);
    const counts = [plural(nodes, 'node'), plural(errors, 'error'), plural(findings.length - errors, 'warning')];
    return {
      value: { ok: errors === 0, nodes, findings },
      out: `${describeFindings(findings)}${plan.name}: ${counts.join(', ')}\n`,
      exitCode: errors > 0 ? EXIT.failed : 0,
    };
  },
});
