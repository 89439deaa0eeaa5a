// Turns changes into short walks. Its timer runs only while someone is walking.
import type { Point } from '../../pty/types.ts';
import { SPRITE } from './art.ts';
import type { FloorPlan, Seat } from './floor-plan.ts';
import type { Occupant } from './occupants.ts';

const FRAME_MS = 80;
const STEP_MS = 30;
const WALK_MS = { least: 300, most: 1200 };

/** Someone or something on its way. */
export interface Walker {
  /** Undefined when a message or a document travels alone. */
  occupant: Occupant | undefined;
  carries?: string;
  spot: Point;
  isStriding: boolean;
}

interface Walk extends Pick<Walker, 'occupant' | 'carries'> {
  path: Point[];
  since: number;
  lasts: number;
}

export class Motion {
  readonly #walks = new Map<string, Walk>();
  /** Deliveries to show, by recipient, so that a burst of messages is one walk. */
  readonly #errands = new Map<string, { from: string; carries: string }>();
  #plan: FloorPlan | undefined;
  #occupants = new Set<string>();
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly onFrame: () => void) {}

  /** Makes one occupant carry something to another, and come back. */
  send(from: string, to: string, carries: string): void {
    if (from !== to) this.#errands.set(to, { from, carries });
  }

  /** Takes the floor as it now is, and returns those who are not yet in their places. */
  advance(plan: FloorPlan, occupants: Occupant[]): Walker[] {
    const before = this.#plan;
    const names = new Set(occupants.map(({ name }) => name));
    if (before?.size.cols === plan.size.cols && before.size.rows === plan.size.rows) this.#begin(before, plan, names);
    else this.#walks.clear();
    this.#errands.clear();
    this.#plan = plan;
    this.#occupants = names;

    const walkers = [...this.#walks].flatMap(([name, { occupant, carries, path, since, lasts }]) => {
      const elapsed = performance.now() - since;
      const spot = path[Math.floor((path.length * elapsed) / lasts)];
      if (!spot) this.#walks.delete(name);
      return spot ? { occupant, carries, spot, isStriding: Math.floor(elapsed / (2 * FRAME_MS)) % 2 === 0 } : [];
    });
    clearTimeout(this.#timer);
    if (walkers.length > 0) this.#timer = setTimeout(this.onFrame, FRAME_MS);
    return walkers;
  }

  /** Forgets the floor, so that nobody walks when it is next shown. */
  stop(): void {
    clearTimeout(this.#timer);
    this.#plan = undefined;
    this.#errands.clear();
  }

  #begin(before: FloorPlan, plan: FloorPlan, names: Set<string>): void {
    const [were, are] = [seatsOf(before), seatsOf(plan)];
    for (const [name, seat] of are) {
      const old = were.get(name);
      const hasMoved = old && (old.occupant.room !== seat.occupant.room || old.hasDesk !== seat.hasDesk);
      if (!this.#occupants.has(name) || hasMoved) this.#walk(name, seat.occupant, route(plan, old, seat));
    }
    for (const [name, seat] of were)
      if (!names.has(name)) this.#walk(name, seat.occupant, route(plan, seat, undefined));
    for (const [to, { from, carries }] of this.#errands) {
      const [sender, recipient] = [are.get(from), are.get(to)];
      if (!recipient) continue;
      if (sender && !this.#walks.has(from)) {
        const { x, y } = recipient.spot;
        const beside = { x: x > SPRITE.cols ? x - SPRITE.cols : x + SPRITE.cols, y };
        const there = route(plan, sender, { ...recipient, spot: beside });
        this.#walk(from, sender.occupant, [...there, ...there.toReversed()], carries, 2 * WALK_MS.most);
      } else this.#walk(`to ${to}`, undefined, route(plan, sender, recipient), carries);
    }
  }

  #walk(name: string, occupant: Occupant | undefined, path: Point[], carries?: string, most = WALK_MS.most): void {
    const lasts = Math.max(WALK_MS.least, Math.min(most, path.length * STEP_MS));
    this.#walks.set(name, { occupant, carries, path, since: performance.now(), lasts });
  }
}

function seatsOf({ rooms }: FloorPlan): Map<string, Seat> {
  return new Map(rooms.flatMap(({ seats }) => seats).map((seat) => [seat.occupant.name, seat]));
}

/** Every step between two seats, through the doors and the hall. Without a seat, that end is the entrance. */
function route({ hall, rooms }: FloorPlan, from: Seat | undefined, to: Seat | undefined): Point[] {
  const y = hall.y + (hall.rows >> 1) - 1;
  const wayOut = (seat: Seat | undefined): Point[] => {
    if (!seat) return [{ x: -SPRITE.cols, y }];
    const x = rooms.find(({ room }) => room === seat.occupant.room)!.door.x - (SPRITE.cols >> 1);
    return [seat.spot, { x, y: seat.spot.y }, { x, y }];
  };
  const isNear = from && from.occupant.room === to?.occupant.room;
  const [start, ...corners] = isNear ? [from.spot, to.spot] : [...wayOut(from), ...wayOut(to).reverse()];
  const path = [start!];
  for (const corner of corners) {
    for (let at = path.at(-1)!; at.x !== corner.x || at.y !== corner.y; path.push(at))
      at = { x: at.x + Math.sign(corner.x - at.x), y: at.y + Math.sign(corner.y - at.y) };
  }
  return path;
}
