// Ink's thread, apart from the thread that carries keys to the panes.
import { parentPort } from 'node:worker_threads';
import { renderToString } from 'ink';
import type { DrawJob } from './surface.ts';
import { Root } from './views/drawing.tsx';

parentPort!.on('message', (job: DrawJob) => {
  parentPort!.postMessage(renderToString(<Root {...job} />, { columns: job.cols }));
});
