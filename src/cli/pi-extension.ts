// pi's extension runs crew's tools in pi's own process.
import type { Pi } from '../clients/pi/plugin/api.ts';
import { extendPi } from '../clients/pi/plugin/extension.ts';
import { loadTools } from '../commands/tools.ts';

export default async function crew(pi: Pi): Promise<void> {
  extendPi(pi, await loadTools());
}
