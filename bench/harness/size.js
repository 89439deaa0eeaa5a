export const COLUMNS = 200;
export const ROWS = 50;
export const HISTORY_LINES = 10_000;
/** Recorded programs draw for a window that fits in every subject's pane. */
export const RECORDED_SIZE = { cols: 160, rows: 45 };
