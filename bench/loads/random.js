/** A seeded xorshift generator, so that every run and every subject gets the same text. */
export function createRandom(seed) {
  // Spreads small seeds over all 32 bits; the state must never be zero.
  let state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  const fraction = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  return {
    chance: (probability) => fraction() < probability,
    between: (low, high) => low + Math.floor(fraction() * (high - low + 1)),
    pick: (items) => items[Math.floor(fraction() * items.length)],
    /** Favours the start of the list, as real text favours its common words. */
    pickCommon: (items) => items[Math.floor(fraction() ** 2 * items.length)],
  };
}
