import { matchAt, toPlain } from "../document/plain-text.ts";
import type { Span } from "../document/span.ts";
import { unitNamed } from "../vocabulary/units.ts";

/** The first bound of a range has the unit of the second: 400-600 mg, 1 to 2 tablets. */
const UNIT_AFTER =
  /(?:\s?(?:-|to|or)\s?\d[\d.,]*)?[ \u202f|\t-]{0,3}((?:fl\.? oz|[\p{L}%°²³])+(?: ?\/ ?[\p{L}²³]+)*)/uy;

const canonical = (unit: string): string =>
  unit
    .split(/ ?\/ ?| per /)
    .map(unitNamed)
    .join("/");

/** Whether the unit follows the number, under any of its names. "5 mg/kg" is not 5 mg. */
export function standsWithUnit(plain: string, { end }: Span, unit: string): boolean {
  const wanted = toPlain(unit).trim();
  const printed = matchAt(UNIT_AFTER, plain, end);
  if (!printed?.[1]) return false;
  const start = end + printed[0].length - printed[1].length;
  const isSpelledSo = plain.startsWith(wanted, start) && !/^[\p{L}/]/u.test(plain.charAt(start + wanted.length));
  return isSpelledSo || canonical(printed[1]) === canonical(wanted);
}
