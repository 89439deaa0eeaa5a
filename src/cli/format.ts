import { MAIL_TEXTS } from '../protocol/operations/mail.ts';
import { MEMBER_TEXTS } from '../protocol/operations/members.ts';
import { PANE_TEXTS } from '../protocol/operations/panes.ts';
import { REPORT_TEXTS } from '../protocol/operations/reports.ts';
import { RUN_TEXTS } from '../protocol/operations/runs.ts';
import { STATION_TEXTS } from '../protocol/operations/stations.ts';
import type { Results, ServerOperation } from '../protocol/operations.ts';
import type { Outcome, Texts } from '../protocol/outcome.ts';

const TEXTS: Texts<Results> = {
  ...PANE_TEXTS,
  ...MEMBER_TEXTS,
  ...MAIL_TEXTS,
  ...STATION_TEXTS,
  ...REPORT_TEXTS,
  ...RUN_TEXTS,
};

export function formatResult<Op extends ServerOperation>(op: Op, result: Results[Op]): Outcome {
  return TEXTS[op]?.(result) ?? {};
}
