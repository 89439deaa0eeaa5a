export const COLUMNS = 200;
export const ROWS = 50;
export const HISTORY_LINES = 10_000;
