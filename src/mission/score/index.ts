export { JUDGEMENT_FORM, type Judgement, parseJudgements } from './judgements.ts';
export { anchorsIn } from './markdown.ts';
export { citedIn, RECORD_FORM, recordFaults } from './record.ts';
export { coherenceReport, judgementsOfReport, withJudgements } from './report.ts';
export { describeScore, type Score, scoreFolder } from './score.ts';
export { REPORT_FILE } from './writers.ts';
