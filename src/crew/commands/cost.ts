import { gapsIn, PARTIAL_COST, sumOf, type Total, totalOf } from '../../protocol/cost.ts';
import { listing } from '../../protocol/table.ts';
import { serverCommand } from '../server-command.ts';

export default serverCommand({
  summary: "Show tokens by member, from the clients' own records",
  topic: 'Reports',
  params: {},
  server: 'stored',
  isRepeatable: true,

  async run(_, { app }) {
    await app.usage.update();
    return app.usage.costs;
  },

  format(costs) {
    const cells = (total: Total) => {
      const { input, output, cacheRead, cacheWrite, usd, partial, partialUsd } = total;
      const isUnknown = partial && totalOf(total) === 0;
      const counts = [input, output, cacheRead, cacheWrite].map((count) => (isUnknown ? '-' : String(count)));
      return [...counts, usd?.toFixed(2) ?? '-', partial ? 'partial' : usd !== null && partialUsd ? 'USD partial' : ''];
    };
    const rows = costs.map((cost) => [cost.member, cost.client, cost.task ?? '-', ...cells(cost)]);
    if (rows.length > 1) rows.push(['total', '', '', ...cells(sumOf(costs))]);
    const head = ['MEMBER', 'CLIENT', 'TASK', 'INPUT', 'OUTPUT', 'CACHE READ', 'CACHE WRITE', 'USD', ''];
    const outcome = listing(head, rows, 'No client has recorded any tokens yet.');
    return gapsIn(costs).partial ? { ...outcome, note: PARTIAL_COST } : outcome;
  },

  withoutServer: () => [],
});
