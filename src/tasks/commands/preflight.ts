import { findExecutable } from '../../base/executables.ts';
import { CrewError, EXIT } from '../../protocol/errors.ts';
import { name } from '../../protocol/params.ts';
import { lines } from '../../protocol/table.ts';
import { taskCommand } from './shared/context.ts';

export default taskCommand({
  summary: 'Say what an environment can prove',
  topic: 'Checks',
  params: { env: { ...name, required: false, help: 'The first by default' } },
  doing: 'Checking the environment',

  run({ env: wanted }, { config, project }) {
    const names = Object.keys(config.environments);
    const name = names.find((known) => known.toLowerCase() === (wanted ?? known).toLowerCase());
    if (!name)
      throw new CrewError(
        `There is no environment${wanted ? ` "${wanted}"` : ''}. The configuration has: ${names.join(', ') || 'none'}.`,
      );
    const { proves, requires, reachableFromAgents: reachable, note } = config.environments[name]!;
    const missing = [...requires, ...(config.deploy?.requires ?? [])].filter(
      (tool) => !findExecutable(tool, process.env, project.root),
    );
    const { verify, prepare } = config;
    const facts = [
      `${name} proves: ${proves.join(', ')}`,
      `verify: ${verify || 'not set'}`,
      `prepare: ${prepare.join(' && ') || 'nothing'}`,
      ...missing.map((tool) => `missing: ${tool}`),
    ];
    const unreachable = `Agents cannot reach ${name}, so its tasks end at pending-${name}. ${note ?? ''}`;
    return {
      value: { env: name, proves, reachable, missing, verify, prepare },
      out: lines(facts),
      note: reachable ? '' : unreachable,
      exitCode: reachable ? 0 : EXIT.unreachable,
    };
  },
});
