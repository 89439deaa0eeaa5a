// Reads and writes the coherence auditor's judgements of the code.
import { itemsIn, proseIn, sectionsIn } from '../../base/markdown.ts';
import { oneLine } from '../../protocol/text.ts';
import { isNone } from './record.ts';

export const JUDGEMENT_STATUSES = ['CONFIRMED', 'PARTIAL', 'MISSING_IN_CODE'] as const;
/** From this confidence on, out of 10, MISSING_IN_CODE counts as a fabrication. */
const CONFIDENT = 7;
const EVIDENCE_LENGTH = 2000;

/** The coherence auditor's finding on whether the code (`to`) does what a document (`from`) requires. */
export interface Judgement {
  from: string;
  to: string;
  status: (typeof JUDGEMENT_STATUSES)[number];
  /** From 1 to 10. The reports of other tools state none. */
  confidence: number | null;
  evidence: string;
}

const HEADING = '## Judgements';
const EXAMPLE = '- CONFIRMED 9/10 `01-plan.md#limits` → `src/upload.ts:42` refuses files over 5 MB';
const LINE = /^- +\**(\w+)\** +(10|[1-9])\/10 +`([^`]+)` +→ +`([^`]+)`[ :,—-]+([^ :,—-].*)/s;
const PARTS = `${JUDGEMENT_STATUSES.join(', ')} as the status, your confidence from 1/10 to 10/10, the requirement, " → ", the code that you read, and the evidence`;

export function parseJudgements(text: string): { judgements: Judgement[]; faults: string[] } {
  const items = itemsIn(sectionsIn(proseIn(text), /^## Judgements$/).at(-1) ?? []).filter(({ depth }) => !depth);
  const judgements: Judgement[] = [];
  const faults: string[] = [];
  if (items.length === 0)
    faults.push(
      `Write exactly the heading "${HEADING}", outside any code fence, and under it items like "${EXAMPLE}", or "- none".`,
    );
  for (const item of items.filter((item) => !isNone(item))) {
    const [, status, confidence, from, to, evidence] = LINE.exec(item.text) ?? [];
    const judgement = toJudgement({ from, to, status, confidence: Number(confidence), evidence });
    if (judgement) judgements.push(judgement);
    else faults.push(`Line ${item.number}: a judgement needs one of ${PARTS}. Write it like "${EXAMPLE}".`);
  }
  return { judgements, faults };
}

/** Makes a judgement from the parts of a line, or from an entry of a report's JSON. */
export function toJudgement(entry: Partial<Record<keyof Judgement, unknown>> | null): Judgement | undefined {
  const { from, to, status: stated, confidence: number, evidence } = entry ?? {};
  const status = JUDGEMENT_STATUSES.find((name) => name === String(stated).toUpperCase());
  const tidy = (value: unknown) => oneLine(String(value ?? ''), EVIDENCE_LENGTH);
  if (!status) return undefined;
  const confidence = typeof number === 'number' ? number : null;
  return { from: tidy(from), to: tidy(to), status, confidence, evidence: tidy(evidence) };
}

export function isFabrication({ status, confidence }: Judgement): boolean {
  return status === 'MISSING_IN_CODE' && (confidence ?? CONFIDENT) >= CONFIDENT;
}

export function formatJudgement({ from, to, status, confidence, evidence }: Judgement): string {
  return `${status}${confidence === null ? '' : ` ${confidence}/10`} \`${from}\` → \`${to}\` ${evidence}`;
}
