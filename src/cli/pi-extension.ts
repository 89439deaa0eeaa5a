// pi's extension runs crew's tools in pi's own process.

import { loadTools } from '../catalog/tools.ts';
import type { Pi } from '../clients/pi/plugin/api.ts';
import { extendPi } from '../clients/pi/plugin/extension.ts';
import { ownJob } from '../crew/tools/own-job.ts';

export default async function crew(pi: Pi): Promise<void> {
  const toolsOf = await loadTools();
  extendPi(pi, () => toolsOf(ownJob()));
}
