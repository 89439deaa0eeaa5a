// The command `crew kb`.
import { oneLine } from '../../../protocol/text.ts';
import { searchKb } from '../kb.ts';
import { recordsCommand } from './shared.ts';

export default recordsCommand({
  summary: 'Search the personas, the records, .crew/kb and the mail-board',
  topic: 'Knowledge',
  params: { query: { type: 'list', positional: true, required: true, help: 'Words that must all occur' } },
  isRepeatable: true,
  isTool: true,

  run({ query }, { project, records }) {
    const findings = searchKb(query.join(' '), project, records);
    const out = findings.map(({ path, line, text }) => `${oneLine(path)}:${line}: ${text}\n`).join('');
    return { value: findings, out, note: out ? undefined : 'Nothing matches. Notes go in .crew/kb/, as Markdown.' };
  },
});
