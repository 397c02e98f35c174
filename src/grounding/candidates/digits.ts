/** What a run of digits and separators can mean. Values are canonical decimal text. */
export interface Digits {
  /** Its value or, if `ifDecimal` is set too, its value when the lone separator groups thousands. */
  value: string;
  /** The other reading of 48.000 or 48,000. */
  ifDecimal?: string;
  /** The value of 1376.500 or 1.376,500 in a currency that has no fractions. */
  ifWhole?: string;
  /** The lone separator of such a number. */
  mark?: string;
  /** The decimal mark that this number shows its document to use. */
  shows?: string;
  /** If the scan damaged it, all that it may have been. */
  guesses?: string[];
}

const OTHER_MARK: Record<string, string> = { ".": ",", ",": "." };

function canonical(whole: string, fraction = ""): string {
  let end = fraction.length;
  while (fraction[end - 1] === "0") end--;
  return (whole.replace(/^0+/, "") || "0") + (end > 0 ? `.${fraction.slice(0, end)}` : "");
}

/** In threes, or in the Indian way: 1,23,456. */
function isGrouped([first = "", ...rest]: string[]): boolean {
  const middle = rest.slice(0, -1);
  const isRegular =
    middle.every(({ length }) => length === 3) || (first.length <= 2 && middle.every(({ length }) => length === 2));
  return /^[1-9]\d{0,2}$/.test(first) && rest.at(-1)?.length === 3 && isRegular;
}

/** Undefined for what is no number in any locale, such as 12.01.2019 or 1,2,3. */
export function readDigits(text: string): Digits | undefined {
  const [, units, point, cents] = /^(\d*)(?:([.,])(\d\d))?$/.exec(text) ?? [];
  if (units !== undefined) return { value: canonical(units, cents), shows: point };
  const groups = text.split(/\D/);
  const marks = text.replace(/\d/g, "");
  const first = groups[0] ?? "";
  const last = groups.at(-1) ?? "";
  const lastMark = marks.at(-1) ?? "";
  const canBeDecimal = lastMark in OTHER_MARK;
  const isUniform = [...marks].every((mark) => mark === lastMark);

  if (isUniform && isGrouped(groups)) {
    const value = groups.join("");
    if (marks.length === 1 && canBeDecimal) return { value, ifDecimal: canonical(first, last), mark: lastMark };
    return { value, shows: OTHER_MARK[lastMark] };
  }
  const whole = groups.slice(0, -1);
  if (!canBeDecimal || (whole.length > 1 && !isGrouped(whole))) return undefined;
  // 1.234.50 is how a scan often reads 1,234.50, but 1.234.5678 is nothing.
  if (marks.length > 1 && isUniform && last.length !== 2) return undefined;
  const hasTwoMarks = marks.length > 1 && !isUniform;
  const ifWhole = last.length === 3 && /^[1-9]/.test(first) ? groups.join("") : undefined;
  return { value: canonical(whole.join(""), last), ifWhole, shows: hasTwoMarks ? lastMark : undefined };
}
