export const SECOND = 1_000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const UNITS = { ms: 1, s: SECOND, m: MINUTE, h: HOUR, d: DAY } as const;

/** Such as "90s", "15m", "24h" or "30d". A day is 24 hours. */
export type Duration = `${number}${keyof typeof UNITS}`;

export function durationMs(duration: Duration): number {
  const parts = /^(\d+(?:\.\d+)?)(ms|s|m|h|d)$/.exec(duration);
  if (!parts) throw new RangeError(`"${duration}" is not a duration such as "15m", "24h" or "30d".`);
  return Number(parts[1]) * UNITS[parts[2] as keyof typeof UNITS];
}

export interface Time {
  /** A date without a time starts at midnight UTC. */
  epochMs: number;
  /** Undefined for a date without a time. */
  offsetMinutes: number | undefined;
}

const ISO_TIME = /^(\d{4})-(\d\d)-(\d\d)(?:T(\d\d):(\d\d)(?::(\d\d(?:\.\d{1,9})?))?(?:Z|([+-])(\d\d):(\d\d)))?$/;

/** The calendar repeats itself every 400 years. */
const FOUR_CENTURIES_MS = 146_097 * DAY;

/** Midnight UTC of a day of the calendar, or undefined if there is no such day. */
export function calendarDay(year: number, month: number, day: number): number | undefined {
  // Date.UTC takes years below 100 for the 1900s, so the day is worked out four centuries later.
  const laterYear = year + 400;
  const midnight = Date.UTC(laterYear, month - 1, day);
  const endsWithinMonth = day <= 28 || midnight < Date.UTC(laterYear, month, 1);
  const isReal = month >= 1 && month <= 12 && day >= 1 && endsWithinMonth;
  return isReal ? midnight - FOUR_CENTURIES_MS : undefined;
}

/** Reads an ISO 8601 date, or a date and time with its offset. The host's time zone plays no part. */
export function parseTime(text: string): Time | undefined {
  const parts = text[4] === "-" ? ISO_TIME.exec(text) : null;
  if (!parts) return undefined;
  const [, year, month, day, hour, minute, second = "0", offsetSign, offsetHour = "0", offsetMinute = "0"] = parts;
  const midnight = calendarDay(Number(year), Number(month), Number(day));
  if (midnight === undefined) return undefined;
  if (hour === undefined) return { epochMs: midnight, offsetMinutes: undefined };

  const clock = minutesOnClock(Number(hour), Number(minute));
  const offset = minutesOnClock(Number(offsetHour), Number(offsetMinute));
  if (clock === undefined || offset === undefined || Number(second) >= 60) return undefined;
  const offsetMinutes = offsetSign === "-" ? -offset : offset;
  return { epochMs: midnight + (clock - offsetMinutes) * MINUTE + Number(second) * SECOND, offsetMinutes };
}

/** Minutes since 00:00, or undefined if no clock shows this time. */
function minutesOnClock(hour: number, minute: number): number | undefined {
  return hour <= 23 && minute <= 59 ? hour * 60 + minute : undefined;
}

/** Negative, zero or positive. Against a date, a time counts as the day that its own clock shows. */
export function compareTimes(left: Time, right: Time): number {
  const isByDay = left.offsetMinutes === undefined || right.offsetMinutes === undefined;
  const dayOf = ({ epochMs, offsetMinutes = 0 }: Time): number => floorTo(epochMs + offsetMinutes * MINUTE, DAY);
  return isByDay ? dayOf(left) - dayOf(right) : left.epochMs - right.epochMs;
}

/** The last moment that a time covers: a date lasts its whole day. */
export function endOf(time: Time): number {
  return time.offsetMinutes === undefined ? time.epochMs + DAY - 1 : time.epochMs;
}

export function isoTime(epochMs: number): string {
  return new Date(epochMs).toISOString();
}

export function floorTo(epochMs: number, step: number): number {
  return Math.floor(epochMs / step) * step;
}
