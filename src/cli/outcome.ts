export type { Outcome } from '../protocol/outcome.ts';
