import { attempt } from '../../base/attempt.ts';

export interface Reset {
  /** In milliseconds since 1970. */
  at: number;
  /** The client gave no seconds, so the limit may last until that minute is over. */
  isRounded: boolean;
}

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
/** A time of day that passed this recently is not tomorrow's: clients round down, and clocks differ. */
const JUST_PAST_MS = 10 * MINUTE;

const UNITS: [RegExp, number][] = [
  [/^(ms|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, MINUTE],
  [/^(h|hrs?|hours?)$/, HOUR],
  [/^(d|days?)$/, DAY],
];
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');

/** Only a time that follows such words is a reset. */
const CUE = /\b(?:resets?|try again|retry(?:ing)?|regain access|until):? (?:(?:at|on|in|after) )?(?:~|about )?/g;
const AMOUNTS = /(\d+(?:\.\d+)?) ?([a-z]+)(?:,? (?:and )?)?/gy;
const MOMENT = new RegExp(
  [
    String.raw`^(?:(?<iso>\d{4}-\d\d-\d\d)(?:t| at | )`,
    String.raw`|(?<month>${MONTHS.join('|')})[a-z]* (?<day>\d\d?)(?:st|nd|rd|th)?(?:,? (?<year>\d{4}))?,? (?:at )?)?`,
    String.raw`(?<hour>[01]?\d|2[0-3])(?=:\d\d| ?[ap]m\b)(?::(?<minute>[0-5]\d))?(?::(?<second>[0-5]\d)(?:\.\d+)?)?`,
    '(?: ?(?<half>[ap])m)?',
    String.raw`(?: \((?<zone>[\w/+-]+)\)|(?<utc> utc| gmt|z\b|(?=[+-]\d\d:))(?:(?<sign>[+-])(?<hours>\d\d?)(?::(?<minutes>\d\d))?)?)?`,
  ].join(''),
);
type Moment = Record<string, string | undefined>;

/**
 * When a limit ends, by a client's words at the time `now`: the latest, if it names several. `zone` is the client's
 * own, which is also the only one that a client abbreviates, as in "PST".
 */
export function parseResetTime(words: string, now: number, zone?: string): Reset | undefined {
  const text = words.toLowerCase().replace(/\s+/g, ' ');
  const resets = [...text.matchAll(CUE)].flatMap((cue) => {
    const rest = text.slice(cue.index + cue[0].length);
    const moment = MOMENT.exec(rest)?.groups;
    return (moment ? atMoment(moment, now, zone) : afterDelay(rest, now)) ?? [];
  });
  return resets.sort((a, b) => b.at - a.at)[0];
}

function afterDelay(text: string, now: number): Reset | undefined {
  let reset: Reset | undefined;
  for (const [, count, word] of text.matchAll(AMOUNTS)) {
    const unit = UNITS.find(([pattern]) => pattern.test(word!))?.[1];
    if (!unit) break;
    reset = { at: (reset?.at ?? now) + Math.round(Number(count) * unit), isRounded: unit >= MINUTE };
  }
  return reset;
}

/** "Wall" times are what a clock in the zone shows, counted as if that were UTC. */
function atMoment(moment: Moment, now: number, ownZone?: string): Reset | undefined {
  const { hour, minute = 0, second, half, month, iso } = moment;
  const offsetAt = offsetsOf(moment, ownZone);
  const hours = half ? (Number(hour) % 12) + (half === 'p' ? 12 : 0) : Number(hour);
  const time = hours * HOUR + Number(minute) * MINUTE + Number(second ?? 0) * 1000;
  const instants = daysOf(moment, now + offsetAt(now)).flatMap((day) => {
    const wall = day + time;
    // When the clocks change, a time can occur twice or not at all.
    return [wall - offsetAt(wall - DAY), wall - offsetAt(wall + DAY)].filter((at) => at + offsetAt(at) === wall);
  });
  const at = Math.min(...instants.filter((at) => at >= now - (month || iso ? DAY : JUST_PAST_MS)));
  return Number.isFinite(at) ? { at, isRounded: second === undefined } : undefined;
}

/** The wall midnights that a date can mean, when all of it or its year is left out. */
function daysOf({ iso, month, day, year }: Moment, wallNow: number): number[] {
  if (iso) return [Date.parse(iso)].filter(Number.isFinite);
  if (!month) return [-1, 0, 1].map((days) => (Math.floor(wallNow / DAY) + days) * DAY);
  const years = year ? [Number(year)] : [-1, 0, 1].map((years) => new Date(wallNow).getUTCFullYear() + years);
  return years.map((each) => Date.UTC(each, MONTHS.indexOf(month), Number(day)));
}

/** How far the zone's clocks are ahead of UTC at an instant. */
function offsetsOf(moment: Moment, ownZone?: string): (at: number) => number {
  if (moment.utc !== undefined) return () => offsetIn(moment);
  const timeZone = [moment.zone, ownZone].find((zone) => zone && isKnownZone(zone));
  const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  return (at) => offsetIn(/GMT(?<sign>[+-])(?<hours>\d+):(?<minutes>\d+)/.exec(format.format(at))?.groups ?? {});
}

function offsetIn({ sign, hours, minutes }: Moment): number {
  return (sign === '-' ? -1 : 1) * (Number(hours ?? 0) * HOUR + Number(minutes ?? 0) * MINUTE);
}

const isKnownZone = (timeZone: string) => Boolean(attempt(() => new Intl.DateTimeFormat('en-US', { timeZone })));
