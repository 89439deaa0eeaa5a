// Draws the Office's five rooms, with everyone in a seat or on the way to one.
import { justify } from '../diff/text.ts';
import { bold, type Cell, dim, plain, type Span, widthOf } from '../surface.ts';
import { DESK, type Pose, ROOM_LOOKS, SPRITE, spriteOf } from './art.ts';
import { Canvas } from './canvas.ts';
import type { FloorPlan, RoomPlan, Seat } from './floor-plan.ts';
import type { Walker } from './motion.ts';
import type { Occupant } from './occupants.ts';

/** Wall characters, indexed by the sum of the directions that the wall goes in: up 1, down 2, left 4, right 8. */
const WALLS = ' │││─╯╮┤─╰╭├─┴┬┼';
const POSES: Partial<Record<Occupant['state'], Pose>> = { working: 'working', blocked: 'asking' };

export function drawFloor(plan: FloorPlan, walkers: Walker[], selected: string | undefined): Cell[][] {
  const canvas = new Canvas(plan.size);
  const away = new Set(walkers.map(({ occupant }) => occupant?.name));
  drawWalls(canvas, plan);
  for (const room of plan.rooms) {
    if (plan.hall.rows > 1) drawDoor(canvas, room);
    drawFurniture(canvas, room);
    for (const seat of room.seats)
      drawSeat(canvas, seat, seat.occupant.name === selected, away.has(seat.occupant.name));
  }
  for (const room of plan.rooms) drawSign(canvas, room);
  for (const { occupant, spot, isStriding, carries } of walkers) {
    if (occupant)
      canvas.paint(spot, spriteOf(occupant.name, occupant.shirt, isStriding ? 'striding' : 'resting', false));
    if (carries) canvas.write({ x: spot.x + SPRITE.cols - 1, y: spot.y + 1 }, [bold(carries)]);
  }
  return canvas.lines;
}

function drawWalls(canvas: Canvas, { size, rooms }: FloorPlan): void {
  const sides = new Map<number, number>();
  const join = (x: number, y: number, side: number) =>
    sides.set(y * size.cols + x, (sides.get(y * size.cols + x) ?? 0) | side);
  for (const { x, y, cols, rows } of rooms.map(({ inside }) => inside)) {
    for (const edge of [y - 1, y + rows]) {
      for (let at = x; at <= x + cols; at++) {
        join(at - 1, edge, 8);
        join(at, edge, 4);
      }
    }
    for (const edge of [x - 1, x + cols]) {
      for (let at = y; at <= y + rows; at++) {
        join(edge, at - 1, 2);
        join(edge, at, 1);
      }
    }
  }
  for (const [at, side] of sides)
    canvas.write({ x: at % size.cols, y: Math.floor(at / size.cols) }, [dim(WALLS[side]!)]);
}

function drawDoor(canvas: Canvas, { door, inside }: RoomPlan): void {
  const gap = inside.cols > 30 ? '╴     ╶' : '╴ ╶';
  canvas.write({ x: door.x - (gap.length >> 1), y: door.y }, [dim(gap)]);
}

function drawSign(canvas: Canvas, { room, inside, count, seats }: RoomPlan): void {
  const { title, tone } = ROOM_LOOKS[room];
  const unseen = count - seats.length;
  const tally = unseen > 0 ? [bold(`+${unseen} `)] : count > 0 ? [dim(`${count} `)] : [];
  canvas.write({ x: inside.x, y: inside.y - 1 }, fit([bold(` ${title} `, tone)], tally, inside.cols));
}

/** Furniture stands along the back wall, in whatever space the seats leave. */
function drawFurniture(canvas: Canvas, { room, inside, seats }: RoomPlan): void {
  if (inside.rows < SPRITE.rows) return;
  const y = inside.y + (inside.rows === SPRITE.rows + 1 || inside.rows > 8 ? 1 : 0);
  const inTheWay = seats.map(({ rect }) => rect).filter((rect) => rect.y <= y + SPRITE.rows - (y === inside.y ? 1 : 0));
  const left = Math.max(inside.x, ...inTheWay.map(({ x, cols }) => x + cols));
  let right = inside.x + inside.cols;
  for (const picture of ROOM_LOOKS[room].furniture) {
    const x = right - picture.pixels[0]!.length - 2;
    if (x <= left) continue;
    canvas.paint({ x, y }, picture);
    right = x;
  }
}

function drawSeat(canvas: Canvas, { occupant, rect, spot, hasDesk }: Seat, isSelected: boolean, isAway: boolean): void {
  const { name, shirt, state, glyph } = occupant;
  const indent = rect.rows === 2 ? SPRITE.cols : 1;
  const room = rect.cols - indent - 2;
  // A long name is cut in the middle, because a pipeline's members differ only at the end of their names.
  const text =
    name.length > room && room > 4 ? `${name.slice(0, room >> 2)}…${name.slice((room >> 2) + 1 - room)}` : name;
  const label = fit([glyph, plain(' '), { text, inverse: isSelected, bold: isSelected }], [], rect.cols - indent);
  const below = { x: rect.x + ((rect.cols + 1 - widthOf(label)) >> 1), y: rect.y + SPRITE.rows };
  canvas.write(rect.rows > SPRITE.rows ? below : { x: rect.x + indent, y: rect.y }, label);
  if (rect.rows === 1) return;
  if (hasDesk) canvas.paint({ x: spot.x + SPRITE.cols, y: spot.y }, DESK);
  const pose = rect.rows === 2 ? 'bust' : (POSES[state] ?? 'resting');
  if (!isAway) canvas.paint(spot, spriteOf(name, shirt, pose, state === 'exited'));
}

/** Cuts spans to a width, but does not pad them to it. */
function fit(left: Span[], right: Span[], width: number): Span[] {
  return justify(left, right, Math.min(width, widthOf([...left, ...right])));
}
