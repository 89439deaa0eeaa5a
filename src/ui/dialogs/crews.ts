// The list of this machine's crews, and switching to one of them.
import { homedir } from 'node:os';
import type { CrewState } from '../../protocol/crews.ts';
import { messageOf } from '../../protocol/errors.ts';
import { type Need, needCount } from '../../protocol/snapshot.ts';
import { oneLine, plural } from '../../protocol/text.ts';
import { bold, dim, type Span, toned, widthOf } from '../surface.ts';
import type { View } from '../view.ts';
import { type Item, openList } from './list.ts';
import { closeAndGuard, notice } from './notice.ts';

const MAX_NAME_WIDTH = 20;
/** Below this width a row has no room for its folder. */
const FOLDERS_FROM_COLS = 72;

/** Lists the crews to switch to. Running crews come first and this crew last, so that with two crews Enter goes to the other. */
export function openCrews(view: View): void {
  const items = (query: string) => {
    const { here, neighbours } = view.state.snapshot;
    const rank = ({ state }: CrewState) => Number(state !== 'running');
    const crews = [...neighbours.toSorted((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name)), here];
    const widest = (width: (crew: CrewState) => number) => Math.max(...crews.map(width));
    const widths = {
      name: widest(({ name }) => Math.min(MAX_NAME_WIDTH, name.length)),
      work: widest((crew) => widthOf([workOf(crew)])),
      needs: widest(({ needs }) => (needs.length > 0 ? needCount(needs.length).length + 2 : 0)),
    };
    // Folders are searched only if no name matches, because a few letters are found in almost any path.
    const named = crews.filter(({ name }) => name.toLowerCase().includes(query.toLowerCase()));
    return named.length > 0
      ? named.map((crew) => ({ ...crewItem(view, crew, widths), keywords: crew.name }))
      : crews.map((crew) => crewItem(view, crew, widths));
  };
  openList(view, { title: 'Crews', cols: 84, filter: 'type to search', empty: 'No crew matches.', items });
}

function crewItem(view: View, crew: CrewState, widths: Record<'name' | 'work' | 'needs', number>): Item {
  const { name, root, stateDir, reason, needs } = crew;
  const { snapshot, size } = view.state;
  const isHere = crew === snapshot.here;
  const home = homedir();
  const folder = oneLine(`${root}/`.startsWith(`${home}/`) ? `~${root.slice(home.length)}` : root);
  const work = workOf(crew);
  const alone = snapshot.neighbours.length === 0 && 'Run crew in another project, and it is listed here.';
  return {
    id: stateDir,
    keywords: `${name} ${folder}`,
    left: [
      glyphOf(crew),
      bold(` ${name.padEnd(widths.name)}  `),
      dim(size.cols < FOLDERS_FROM_COLS ? '' : `${folder}  `),
      toned(isHere ? 'here' : '', 'accent'),
    ],
    right: [
      bold((needs.length > 0 ? needCount(needs.length) : '').padEnd(widths.needs), 'alert'),
      { ...work, text: work.text.padStart(widths.work) },
    ],
    note: reason || alone || (needs[0] ? `${needs[0].subject}: ${needs[0].text}` : folder),
    keys: [
      isHere
        ? ['enter', 'stay', () => closeAndGuard(view)]
        : ['enter', crew.state === 'stopped' ? 'start and switch' : 'switch', () => switchTo(view, name, stateDir)],
    ],
  };
}

function glyphOf({ state, working, needs }: CrewState): Span {
  if (state !== 'running') return state === 'stopped' ? dim('■') : bold('?', 'bad');
  if (needs.length > 0) return bold('!', 'alert');
  return working > 0 ? bold('●', 'busy') : dim('○');
}

function workOf({ state, members, working }: CrewState): Span {
  if (state !== 'running') return state === 'stopped' ? dim(state) : toned(state, 'bad');
  if (working > 0) return toned(`${working} of ${members} working`, 'busy');
  return dim(members > 0 ? plural(members, 'member') : 'running');
}

export async function goToOtherCrew(
  view: View,
  { crew, stateDir, isRemote, id, member }: NonNullable<Need['elsewhere']>,
): Promise<void> {
  if (isRemote) showHowToReach(view, crew, member);
  else await switchTo(view, crew, stateDir, id);
}

/** Says how to reach a crew on another station, whose needs cannot be answered from here. */
export function showHowToReach(view: View, crew: string, member?: string): void {
  const way = member
    ? `In another terminal, run: crew attach ${crew}:${member}`
    : 'Open its dashboard on that machine.';
  view.open(notice(view, [bold(`${crew} is on another station`)], way, 'close'));
}

/** This view stays until the other crew has answered. Keys typed meanwhile were meant for that crew, and are dropped. */
async function switchTo(view: View, name: string, stateDir: string, need?: string): Promise<void> {
  const waiting = notice(view, [bold(`Opening ${name}`)], 'Waiting for its server…', 'cancel');
  view.open(waiting);
  const isWanted = () => view.state.dialog === waiting;
  try {
    await view.host.reachCrew(stateDir);
    if (isWanted()) view.host.switchToCrew(stateDir, need);
  } catch (error) {
    if (isWanted()) showRefusal(view, { crew: name, reason: messageOf(error) });
  }
}

export function showRefusal(view: View, { crew, reason }: { crew: string; reason: string }): void {
  const does = `stay in ${oneLine(view.state.snapshot.name)}`;
  view.open(notice(view, [bold(`Cannot open ${oneLine(crew)}`, 'bad')], oneLine(reason), does));
}
