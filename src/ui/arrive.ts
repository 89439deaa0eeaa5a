import type { Digest } from '../protocol/digest.ts';
import type { Arrival } from '../protocol/wire.ts';
import { showRefusal } from './dialogs/crews.ts';
import { openDigest } from './dialogs/digest.ts';
import { goToNeed } from './dialogs/needs.ts';
import type { View } from './view.ts';

/** Opens what a new view shows first. A need that the person came for goes before the digest. */
export function arrive(view: View, { need: id, refusal }: Arrival, digest: Digest | undefined): void {
  const { snapshot, keymap, isAttached } = view.state;
  const need = snapshot.needs.find((known) => known.id === id);
  const chord = keymap.chord('digest');
  if (refusal) showRefusal(view, refusal);
  else if (need) goToNeed(view, need);
  else if (id) view.say('That no longer needs you.');
  else if (digest && !isAttached) openDigest(view, digest);
  if (digest && chord && (need || isAttached)) view.say(`${chord} shows what happened while you were away.`);
}
