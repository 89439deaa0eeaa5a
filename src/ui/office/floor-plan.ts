// Decides where the Office's rooms and seats are.
import { ROOMS, type Room } from '../../protocol/runs.ts';
import type { Point, Rect, Size } from '../../pty/types.ts';
import { plain, widthOf, windowStart } from '../surface.ts';
import { DESK_COLS, SPRITE } from './art.ts';
import type { Occupant } from './occupants.ts';

/** The height of a sprite with its name below. */
const SEAT_ROWS = SPRITE.rows + 1;
/** A longer name is cut before sprites give way to a list. */
const NAME_COLS = 12;
const HALL_FROM_ROWS = 20;
const WINGS = [ROOMS.slice(0, 3), ROOMS.slice(3)];

export interface Seat {
  occupant: Occupant;
  /** In a full room a seat is two rows high, for a head beside a name, or one row, for the name alone. */
  rect: Rect;
  hasDesk: boolean;
  /** The top left of its sprite. */
  spot: Point;
}

export interface RoomPlan {
  room: Room;
  /** The room without its walls. */
  inside: Rect;
  door: Point;
  seats: Seat[];
  /** How many occupants belong here, with a seat or not. */
  count: number;
}

/** Three rooms above a hall and two below. In a low window the hall is only a wall. */
export interface FloorPlan {
  size: Size;
  hall: { y: number; rows: number };
  rooms: RoomPlan[];
}

export function planFloor(size: Size, occupants: Occupant[], selected: string | undefined): FloorPlan {
  const hallRows = size.rows >= HALL_FROM_ROWS ? 3 : 1;
  const hall = { y: (size.rows - hallRows) >> 1, rows: hallRows };
  const rooms = WINGS.flatMap((wing, index) => {
    const y = index === 0 ? 1 : hall.y + hall.rows;
    const rows = (index === 0 ? hall.y : size.rows - 1) - y;
    const groups = wing.map((room) => occupants.filter((occupant) => occupant.room === room));
    // A crowded room is wider. It grows in steps, so that the walls seldom move.
    const shares = groups.map(({ length }) => 2 + Math.min(3, Math.floor(length / 7)));
    const wallAt = (count: number) => Math.round(((size.cols - 1) * sum(shares.slice(0, count))) / sum(shares));
    return wing.map((room, at): RoomPlan => {
      const inside = { x: wallAt(at) + 1, y, cols: wallAt(at + 1) - wallAt(at) - 1, rows };
      const door = { x: inside.x + inside.cols - Math.min(6, inside.cols >> 2), y: index === 0 ? hall.y : y - 1 };
      return { room, inside, door, count: groups[at]!.length, seats: seat(groups[at]!, inside, selected) };
    });
  });
  return { size, hall, rooms };
}

/** Seats a room's occupants: as sprites where all fit, else as heads, else as a list, cut around the selected name. */
function seat(occupants: Occupant[], inside: Rect, selected: string | undefined): Seat[] {
  const longest = Math.max(SPRITE.cols, ...occupants.map(({ name }) => widthOf([plain(name)]) + 2)) + 1;
  const most = Math.max(1, Math.floor(inside.cols / Math.min(longest, NAME_COLS)));
  const spriteRows = Math.floor(inside.rows / SEAT_ROWS);
  const hasSprites = occupants.length <= most * spriteRows;
  const headsAcross = Math.ceil(occupants.length / (inside.rows >> 1));
  if (!hasSprites && headsAcross * (SPRITE.cols + Math.min(longest, NAME_COLS)) <= inside.cols)
    return heads(occupants, inside, headsAcross);
  const roomy = Math.floor(inside.cols / Math.max(longest, SPRITE.cols + DESK_COLS + 1));
  const needed = Math.ceil(occupants.length / (hasSprites ? spriteRows : inside.rows));
  const across = Math.max(1, Math.min(most, Math.max(needed, hasSprites ? roomy : 1)));
  const cols = Math.floor(inside.cols / across);
  const capacity = across * inside.rows;
  const selectedAt = occupants.findIndex(({ name }) => name === selected);
  const first = windowStart(selectedAt, occupants.length, capacity);
  // One row of sprites stands clear of the wall, where there is room.
  const floor = inside.y + inside.rows - (occupants.length <= across && inside.rows > 2 * SEAT_ROWS ? 1 : 0);
  return occupants.slice(first, first + capacity).map((occupant, index) => {
    const [x, row] = [inside.x + (index % across) * cols, Math.floor(index / across)];
    if (!hasSprites) {
      const rect = { x, y: inside.y + row, cols, rows: 1 };
      return { occupant, rect, hasDesk: false, spot: { x, y: rect.y - 1 } };
    }
    const rect = { x, y: floor - (row + 1) * SEAT_ROWS, cols, rows: SEAT_ROWS };
    const hasDesk = occupant.state === 'working' && cols >= SPRITE.cols + DESK_COLS;
    const margin = (cols - SPRITE.cols - (hasDesk ? DESK_COLS : 0)) >> 1;
    return { occupant, rect, hasDesk, spot: { x: x + margin, y: rect.y } };
  });
}

function heads(occupants: Occupant[], inside: Rect, across: number): Seat[] {
  const cols = Math.floor(inside.cols / across);
  return occupants.map((occupant, index) => {
    const spot = { x: inside.x + (index % across) * cols, y: inside.y + 2 * Math.floor(index / across) };
    return { occupant, rect: { ...spot, cols, rows: 2 }, hasDesk: false, spot };
  });
}

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);
