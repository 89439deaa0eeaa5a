export { anchorsIn } from './anchors.ts';
export { formatJudgement, type Judgement, parseJudgements, toJudgement } from './judgements.ts';
export { citedIn, RECORD, RECORD_FORM, recordFaults } from './record.ts';
export { coherenceReport } from './report.ts';
export { scoreFolder } from './score.ts';
export { REPORT_FILE } from './writers.ts';
