// `crew hook event`, as a bundle of its own. A server gives its members a copy, which outlasts an upgrade of crew.
import { sendGuardedEvent } from '../clients/hooks/guard.ts';
import { reportHookEvent } from '../clients/hooks/report-event.ts';

// All output is written by then, and closing the socket in good order would take another millisecond.
void reportHookEvent(sendGuardedEvent).then(() => process.exit());
