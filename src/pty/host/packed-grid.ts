// Cells as JSON, on their way from the server to the host.
import { Grid } from '../grid.ts';
import type { PackedGrid } from './messages.ts';

export function packGrid({ cols, rows, words, clusters, links }: Grid): PackedGrid {
  return {
    cols,
    rows,
    words: Buffer.from(words.buffer).toString('base64'),
    clusters: [...clusters],
    links: [...links],
  };
}

export function unpackGrid({ words, clusters, links, ...size }: PackedGrid): Grid {
  const grid = new Grid(size);
  Buffer.from(grid.words.buffer).write(words, 'base64');
  for (const [cell, text] of clusters) grid.clusters.set(cell, text);
  for (const [cell, uri] of links) grid.links.set(cell, uri);
  return grid;
}
