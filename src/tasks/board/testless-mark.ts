import type { ReviewCard } from '../../protocol/card.ts';

/** The card, which says so if its gate leaves the tests out. */
export async function withTestlessMark(root: string, card: ReviewCard): Promise<ReviewCard> {
  // Loaded late, since reading commands needs yaml, which would slow every task command.
  const { skipsTests } = await import('../../project/gate-proposal/testless.ts');
  return skipsTests(root, card.terms) ? { ...card, isGateTestless: true } : card;
}
