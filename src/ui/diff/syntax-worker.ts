// The highlighter's thread. Neither loading the highlighter nor a slow pattern in it can hold up a pane.
import { parentPort } from 'node:worker_threads';
import dart from 'highlight.js/lib/languages/dart';
import dockerfile from 'highlight.js/lib/languages/dockerfile';
import elixir from 'highlight.js/lib/languages/elixir';
import haskell from 'highlight.js/lib/languages/haskell';
import nix from 'highlight.js/lib/languages/nix';
import protobuf from 'highlight.js/lib/languages/protobuf';
import scala from 'highlight.js/lib/languages/scala';
import { common, createLowlight } from 'lowlight';
import type { SyntaxJob } from './syntax.ts';
import type { Mark } from './text.ts';

type Look = Mark[2];
type Nodes = ReturnType<typeof lowlight.highlight>['children'];

/** No scope is red or green, because those colours mean removed and added. */
const SCOPES: [scopes: string, look: Look][] = [
  ['keyword selector-tag name doctag template-tag bullet', { tone: 'special' }],
  ['string regexp code link', { tone: 'alert' }],
  ['title section attr attribute selector-class selector-id', { tone: 'busy' }],
  ['number literal type built_in symbol meta variable template-variable', { tone: 'accent' }],
  ['comment quote', { dim: true }],
  ['subst', { tone: undefined }],
];
const LOOKS = new Map(SCOPES.flatMap(([scopes, look]) => scopes.split(' ').map((scope) => [`hljs-${scope}`, look])));

const lowlight = createLowlight({ ...common, dart, dockerfile, elixir, haskell, nix, protobuf, scala });
lowlight.registerAlias({ xml: ['vue', 'svelte', 'htm'], python: ['pyi'], bash: ['bashrc'] });

parentPort!.on('message', ({ path, lines }: SyntaxJob) => {
  const language = path.toLowerCase().split(/[./]/).at(-1)!;
  const marks = lines.map((): Mark[] => []);
  let [line, column] = [0, 0];
  const walk = (nodes: Nodes, look?: Look) => {
    for (const node of nodes) {
      if (node.type === 'element') walk(node.children, LOOKS.get((node.properties.className as string[])[0]!) ?? look);
      if (node.type !== 'text') continue;
      for (const [index, { length }] of node.value.split('\n').entries()) {
        if (index > 0) [line, column] = [line + 1, 0];
        if (look && length > 0) marks[line]!.push([column, column + length, look]);
        column += length;
      }
    }
  };
  if (lowlight.registered(language)) walk(lowlight.highlight(language, lines.join('\n')).children);
  parentPort!.postMessage(marks);
});
