// Ink runs here, off the thread that carries keys to the panes.
import { parentPort } from 'node:worker_threads';
import { renderToString } from 'ink';
import type { Job } from './surface.ts';
import { Root } from './views/drawing.tsx';

parentPort!.on('message', (job: Job) => {
  parentPort!.postMessage(renderToString(<Root {...job} />, { columns: job.cols }));
});
