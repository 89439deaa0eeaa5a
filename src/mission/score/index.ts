export { anchorsIn } from './anchors.ts';
export {
  JUDGEMENT_STATUSES,
  type Judgement,
  parseJudgements,
  spellJudgement,
  toJudgement,
} from './judgements.ts';
export { citedIn, RECORD, RECORD_FORM, recordFaults } from './record.ts';
export { coherenceReport, judgementsOfReport, withJudgements } from './report.ts';
export { describeScore, type Score, scoreFolder } from './score.ts';
export { REPORT_FILE } from './writers.ts';
