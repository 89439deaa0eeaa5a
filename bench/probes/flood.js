import { DONE } from '../loads/markers.js';
import { printingPane } from '../loads/panes.js';

/** Seconds from the go signal until the marker after the file's text reaches the outer terminal. */
export async function timeVisibleFlood(session, file) {
  await session.open([printingPane('flood', file)]);
  const shown = session.terminal.next(DONE, 'the end of the flood');
  const started = performance.now();
  session.go('flood');
  return { time: ((await shown) - started) / 1000 };
}
