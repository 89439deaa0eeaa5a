// The Office's pixel art: sprites, desks and each room's furniture.
import type { Room } from '../../protocol/runs.ts';
import type { Tone } from '../surface.ts';
import type { Picture } from './canvas.ts';

export const SPRITE = { cols: 7, rows: 3 };
export const DESK_COLS = 4;

export type Pose = keyof typeof POSES;

/** Hair, face and shirt. The eyes are holes, so that a face needs no colour. */
const POSES = {
  resting: ['.hhhhh.', '.f.f.f.', '.fffff.', '..sss..', '.sssss.', '..s.s..'],
  working: ['.hhhhh.', '.ff.f..', '.fffff.', '..sss..', '..ssssf', '..s.s..'],
  asking: ['.hhhhh.f', '.f.f.f.s', '.fffff.s', '..sssss.', '.ssss...', '..s.s...'],
  bust: ['.hhhhh.', '.f.f.f.', '.fffff.', '.......'],
  striding: ['.hhhhh.', '.f.f.f.', '.fffff.', '.sssss.', '..sss..', '.s...s.'],
};
const HAIR: (Tone | undefined)[] = [undefined, 'bad', 'special', 'busy', 'accent'];
const SHIRTS: Tone[] = ['busy', 'good', 'special', 'accent', 'bad'];
const PAINTS = { r: 'bad', g: 'good', b: 'busy', y: 'alert', m: 'special', c: 'accent' } as const;

export const DESK: Picture = { pixels: ['....', '.ccc', '.ccc', '..w.', 'wwww', 'w..w'], tones: PAINTS };

const furniture = (...pixels: string[]): Picture => ({ pixels, tones: PAINTS, isFaint: true });
const PLANT = furniture('g.g.g', '.ggg.', '..g..', '..g..', '.rrr.', '.rrr.');
const TREE = furniture('..ggg..', '.ggggg.', 'ggggggg', '.ggggg.', '...y...', '...y...');
const RACK = furniture('wwwwww', 'w....w', 'wg.ggw', 'w....w', 'wr.ggw', 'wwwwww');

/** Furniture is listed by priority: what comes first gets a place first. */
export const ROOM_LOOKS: Record<Room, { title: string; tone: Tone; furniture: Picture[] }> = {
  meeting: {
    title: 'Meeting',
    tone: 'accent',
    furniture: [
      furniture('wwwwwwwwwwwww', 'w...........w', 'w.......gg..w', 'w....bb.gg..w', 'w.cc.bb.gg..w', 'w.cc.bb.gg..w'),
      furniture('...........', '...........', 'c.........c', 'c.yyyyyyy.c', 'cc.y...y.cc', 'cc.y...y.cc'),
      PLANT,
    ],
  },
  'qa-lab': {
    title: 'QA Lab',
    tone: 'good',
    furniture: [
      furniture('..www..', '...w...', '..ggg..', '.ggggg.', 'ggggggg', '.ggggg.'),
      furniture('.......', 'w..w..w', 'm..c..y', 'm..c..y', 'wwwwwww', 'w.....w'),
      furniture('.r...r.', '..r.r..', 'r.rrr.r', '.rrrrr.', '.rrrrr.', 'r.rrr.r'),
    ],
  },
  secops: {
    title: 'SecOps',
    tone: 'bad',
    furniture: [furniture('..www..', '.w...w.', 'yyyyyyy', 'yyy.yyy', 'yyy.yyy', 'yyyyyyy'), RACK, RACK],
  },
  'think-tank': {
    title: 'Think Tank',
    tone: 'special',
    furniture: [
      furniture('..b.....m...', 'r.b.g.y.m.c.', 'r.b.g.y.m.c.', 'r.b.g.y.m.c.', 'wwwwwwwwwwww', '.w........w.'),
      furniture('.yyy.', 'yyyyy', 'yyyyy', '.yyy.', '.www.', '..w..'),
      furniture('............', '.mmmmmmmmmm.', '.mmmmmmmmmm.', 'mm........mm', 'mmmmmmmmmmmm', '.m........m.'),
    ],
  },
  field: {
    title: 'Field',
    tone: 'busy',
    furniture: [
      TREE,
      furniture('.............', '.............', '.w..w..w..w..', 'wwwwwwwwwwww.', '.w..w..w..w..', '.w..w..w..w..'),
      furniture('...g...', '..ggg..', '..ggg..', '.ggggg.', 'ggggggg', '...g...'),
      TREE,
    ],
  },
};

/** The same name always wears the same shirt. */
export function toneOf(name: string): Tone {
  return SHIRTS[hashOf(name) % SHIRTS.length]!;
}

export function spriteOf(name: string, shirt: Tone, pose: Pose, isFaint: boolean): Picture {
  const hair = HAIR.filter((tone) => tone !== shirt);
  const tones = { h: hair[(hashOf(name) >> 3) % hair.length], f: 'alert', s: shirt } as const;
  return { pixels: POSES[pose], tones: isFaint ? {} : tones, isFaint };
}

function hashOf(name: string): number {
  return [...name].reduce((hash, letter) => (hash * 31 + letter.codePointAt(0)!) % 65_521, 0);
}
