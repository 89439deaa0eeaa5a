import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { writeGenerated } from '../../base/backup.ts';
import { replaceFile } from '../../base/files.ts';
import { Folder, homeOf } from '../../mission/score/folder.ts';
import { coherenceReport, describeScore, scoreFolder, withJudgements } from '../../mission/score/index.ts';
import { findings, judgementsOfReport } from '../../mission/score/report.ts';
import { REPORT_FILE } from '../../mission/score/writers.ts';
import { findCheckout } from '../../project/project.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { LocalHandlers } from './context.ts';

export const scoreHandlers = {
  score({ dir, write }, { project, caller }) {
    if (write && !caller.mayWrite)
      throw new CrewError('A tester or a read-only member cannot write the report. Leave out --write.', 'failed');
    const root = repositoryOf(dir) ?? project.root;
    const earlier = new Folder(dir, root).read(REPORT_FILE);
    const judgements = earlier === undefined ? [] : judgementsOfReport(earlier);
    const score = withJudgements(scoreFolder(dir, root), judgements ?? []);

    const path = join(dir, REPORT_FILE);
    const notes = [
      Object.keys(score.agents).length === 0 && `${dir} holds no documents. Give the folder of one run.`,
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
} satisfies Partial<LocalHandlers>;

/** The folder's own, which need not be the one that the command runs in. */
function repositoryOf(dir: string): string | undefined {
  if (!existsSync(dir)) return undefined;
  const real = realpathSync(dir);
  return findCheckout(real)?.dir ?? homeOf(real);
}
