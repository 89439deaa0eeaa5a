// Writes the coherence report, and reads the judgements back from one.
import { attempt } from '../../base/attempt.ts';
import { parseLooseJson } from '../../base/json.ts';
import { codeIn } from '../../base/markdown.ts';
import { oneLine } from '../../protocol/text.ts';
import { formatJudgement, isFabrication, type Judgement, toJudgement } from './judgements.ts';
import { type Score, worstBand } from './score.ts';

const SIGNATURE =
  'crew computed this from the Handoff Records. Judgements of the code stand beside the score and never change its number.';

/** Replaces a score's judgements. The band may change, but the number stays. */
export function withJudgements(score: Score, judgements: Judgement[]): Score {
  const unbuilt = judgements.filter(isFabrication).map(({ from, to, evidence }) => ({
    kind: 'MISSING_IN_CODE' as const,
    agent: null,
    anchor: from,
    detail: `MISSING_IN_CODE in ${to}: ${evidence}`,
  }));
  const computed = score.fabrications.filter(({ kind }) => kind !== 'MISSING_IN_CODE');
  const band = unbuilt.length > 0 ? worstBand(score.band, 'Normal') : score.band;
  return { ...score, band, fabrications: [...computed, ...unbuilt], code_verifications: judgements };
}

/** Other tools parse the first lines and the heading "Gaps", so their wording and order must stay. */
export function coherenceReport(computed: Score, judgements: Judgement[]): string {
  const score = withJudgements(computed, judgements);
  const sections = findings(score).map(
    ({ title, lines }) => `## ${title}\n\n${lines.map((line) => `- ${line}`).join('\n') || 'None.'}\n\n`,
  );
  // Backticks are escaped, or such a tool could take them for the end of the code block.
  const json = JSON.stringify(score, null, 2).replaceAll('`', '\\u0060');
  return `# Coherence report

- Coordination Score: ${score.score}% (${score.actual_edges}/${score.possible_edges} edges)
- Status: ${score.band}
- Fabrications: ${score.fabrications.length}

${SIGNATURE}

${sections.join('')}## Data

\`\`\`json
${json}
\`\`\`
`;
}

/** The lists that go with the number, for the report and for the terminal. */
export function findings(score: Score): { title: string; lines: string[] }[] {
  const addressed = ({ agent, anchor, addressed_to }: Score['gaps'][number]) =>
    `\`${anchor}\` from ${agent} to ${addressed_to.join(' + ')}`;
  const flagged = ({ flag, file, line, anchor, detail }: Score['flags'][number]) =>
    `${flag} ${file}${anchor ? `:${line} \`${anchor}\`` : ':'} ${detail}`;
  const lists = {
    Gaps: score.gaps.map(addressed),
    Fabrications: score.fabrications.map(({ anchor, detail }) => `\`${anchor}\` ${detail}`),
    Orphans: score.orphans.map(({ agent, reason }) => `${agent}: ${reason}`),
    Flags: score.flags.filter(({ flag }) => flag !== 'FABRICATION').map(flagged),
    'Not scored, as the recipient had no later turn': score.unscored.map(addressed),
    'Judgements of the code': score.code_verifications.map(formatJudgement),
  };
  return Object.entries(lists).map(([title, lines]) => ({
    title: `${title} (${lines.length})`,
    lines: lines.map((line) => oneLine(line, 4096)),
  }));
}

/** The judgements in an earlier report, crew's or another tool's. Undefined when they cannot all be read. */
export function judgementsOfReport(report: string): Judgement[] | undefined {
  const block = codeIn(report, 'json').at(-1);
  return attempt(() => {
    const { code_verifications = [] } = parseLooseJson(block ?? '') as { code_verifications?: object[] };
    const judgements = code_verifications.map(toJudgement);
    return judgements.every((judgement) => judgement !== undefined) ? judgements : undefined;
  });
}
