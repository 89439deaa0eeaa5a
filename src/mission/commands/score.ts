// The command `crew score`.
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { writeGenerated } from '../../base/backup.ts';
import { replaceFile } from '../../base/files.ts';
import { localCommand, requireWriter } from '../../project/local-command.ts';
import { findCheckout } from '../../project/project.ts';
import { Folder, homeOf } from '../score/folder.ts';
import { coherenceReport, findings, judgementsOfReport, withJudgements } from '../score/report.ts';
import { describeScore, scoreFolder } from '../score/score.ts';
import { REPORT_FILE } from '../score/writers.ts';

export default localCommand({
  summary: "Compute a pipeline's Coordination Score from its Handoff Records",
  topic: 'Pipelines',
  params: {
    dir: { type: 'string', positional: true, required: true, help: "The folder of the pipeline's documents" },
    write: { type: 'boolean', help: 'Also write coherence-report.md there' },
  },
  examples: ['crew score .claude/pipeline/user-login'],

  run({ dir, write }, { project, caller }) {
    if (write) requireWriter(caller, 'write the report. Leave out --write.');
    const root = repositoryOf(dir) ?? project.root;
    const earlier = new Folder(dir, root).read(REPORT_FILE);
    const judgements = earlier === undefined ? [] : judgementsOfReport(earlier);
    const score = withJudgements(scoreFolder(dir, root), judgements ?? []);

    const path = join(dir, REPORT_FILE);
    const notes = [
      Object.keys(score.agents).length === 0 && `${dir} holds no documents. Give the folder of one pipeline.`,
      !judgements && `The judgements in ${path} are left out: its JSON block is missing or cannot be read.`,
    ];
    if (write) {
      const backup = writeGenerated(project, path, coherenceReport(score, score.code_verifications), replaceFile);
      if (backup) notes.push(`The earlier report is kept as ${backup}.`);
      notes.push(`Wrote ${path}.`);
    }
    const sections = findings(score).flatMap(({ title, lines }) =>
      lines.length > 0 ? `\n${title}\n${lines.map((line) => `  ${line}\n`).join('')}` : [],
    );
    return {
      value: score,
      out: `Coordination Score: ${describeScore(score)}\n${sections.join('')}`,
      note: notes.filter(Boolean).join('\n'),
    };
  },
});

/** The repository that holds the folder. The command may run in another repository. */
function repositoryOf(dir: string): string | undefined {
  if (!existsSync(dir)) return undefined;
  const real = realpathSync(dir);
  return findCheckout(real)?.dir ?? homeOf(real);
}
