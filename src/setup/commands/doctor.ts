import { recordsCommand } from '../../crew/records/commands/shared.ts';
import { EXIT } from '../../protocol/errors.ts';
import { oneLine } from '../../protocol/text.ts';
import { examine } from '../doctor.ts';

const MARKS = { ok: '✓', note: '·', fault: '✗' };

export default recordsCommand({
  summary: 'Check the installation, the clients and the settings',
  topic: 'Setup',
  params: {},
  doing: 'Checking the installation and the clients',

  async run(_, { project, records }) {
    const checks = await examine(project, records);
    const ok = checks.every(({ status }) => status !== 'fault');
    const width = Math.max(...checks.map(({ name }) => name.length));
    const out = checks
      .flatMap(({ status, name, detail }) =>
        detail.split('\n').map((line) => `${MARKS[status]} ${name.padEnd(width)} ${oneLine(line, 2000)}\n`),
      )
      .join('');
    return { value: { ok, checks }, out, exitCode: ok ? 0 : EXIT.failed };
  },
});
