// What the five clients printed, and when. `npm run bench:record` makes the recordings.
import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';

const FOLDER = new URL('recordings/', import.meta.url);

export const RECORDED_CLIENTS = readdirSync(FOLDER).map((file) => file.replace('.gz', ''));

/** Ends what a recording may have left on: a frame, a scrolling region, a style. */
export const TIDY = '\x1b[?2026l\x1b[r\x1b[0m\x1b[H\x1b[2J';

/** Each piece of a client's output, with its time in ms from the first. */
export function readRecording(client) {
  const lines = gunzipSync(readFileSync(new URL(`${client}.gz`, FOLDER))).toString();
  const pieces = JSON.parse(`[${lines.trim().replaceAll('\n', ',')}]`);
  return pieces.map(([time, text]) => ({ time: time - pieces[0][0], text }));
}
