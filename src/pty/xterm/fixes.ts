import { MAX_CLUSTER_LENGTH } from './cells.ts';
import type { Core } from './core.ts';

/** Repeating a cluster that begins with a mark would make it longer. */
const MARK_FIRST = /^[\p{M}\u200d]/u;
const MAX_REPEAT = 4096;

/** Corrects sequences that xterm gets wrong. Handlers run last-registered first; false passes the sequence on. */
export function fixSequences(core: Core): void {
  const service = core._bufferService;
  // An alternate screen that shrinks while it is not shown keeps its old room, and so would get a history.
  service.onResize(() => {
    service.buffers.alt.lines.maxLength = service.rows;
  });
  // xterm drops the rows that SU scrolls off, where terminals keep them as history.
  core.registerCsiHandler({ final: 'S' }, ({ params }) => {
    for (let count = params[0] || 1; count > 0; count--) service.scroll(core._inputHandler._eraseAttrData());
    return true;
  });
  // xterm throws on "erase above" from the last cell, which erases the same cells as "erase all".
  core.registerCsiHandler({ final: 'J' }, ({ params }) => {
    const { x, y } = service.buffer;
    if (params[0] === 1 && y === service.rows - 1 && x >= service.cols - 1) params[0] = 2;
    return false;
  });
  // REP repeats a whole cluster, and a cluster can be made as long as one likes.
  core.registerCsiHandler({ final: 'b' }, () => {
    const { lines, ybase, x, y } = service.buffer;
    const clusters = lines.get(ybase + y)._combined;
    return [x - 1, x - 2].some(
      (column) => (clusters[column]?.length ?? 0) > MAX_CLUSTER_LENGTH || MARK_FIRST.test(clusters[column] ?? ''),
    );
  });
  // xterm loops over these counts, so one stray number could hold up every pane for minutes.
  for (const final of 'STLMIZb') {
    core.registerCsiHandler({ final }, ({ params }) => {
      params[0] = Math.min(params[0]!, 'STLM'.includes(final) ? service.rows : MAX_REPEAT);
      return false;
    });
  }
}
