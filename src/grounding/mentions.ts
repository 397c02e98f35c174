import { isOnlyLabel, LABEL_LENGTH, labelRows, labelStacks } from "./layouts.ts";
import { type LabelKind, labelReader, type Role } from "./role.ts";
import type { Span } from "./span.ts";

export interface Printed extends Span {
  /** What it can mean. More than one value means that the source leaves it open. */
  values: string[];
  /** A whole number that may be a count, in a document whose amounts look otherwise. */
  isBare?: boolean;
}

/** A value in the source, with the kind of label that it stands with. */
export interface Mention extends Printed {
  kind: LabelKind | undefined;
  /** It shares its label with other values in a row, as in a table. */
  isInRow: boolean;
  isInBreakdown: boolean;
  /** The word for change stands on its line or a neighbouring one. */
  isNearChange: boolean;
}

const CLAUSE_END = /[;。]|[a-z]{6}\. |，(?=.*\p{L})/u;
const hasWord = (text: string): boolean => /\p{L}{4}|\p{sc=Han}{2}/u.test(text);

/** Gives each value its label: the words before it on its line or, if there are none, a line that is only a label. */
export function mentionsOf(plain: string, values: Printed[], role: Role): Mention[] {
  const read = labelReader(role);
  const known = new Map<string, LabelKind | undefined>();
  const kindOf = (text: string): LabelKind | undefined => {
    const label = text.slice(-LABEL_LENGTH).split(CLAUSE_END).at(-1)?.replace(/\d+/g, "0") ?? "";
    if (!known.has(label)) known.set(label, read(label));
    return known.get(label);
  };
  const [mentions, echoed]: [Mention[], Mention[]] = [[], []];
  let [isInBreakdown, isRateLine] = [false, false];
  let previous: Mention | undefined;
  for (const printed of [...values, { start: plain.length + 1, end: 0, values: [] }]) {
    const lines = plain.slice(previous?.end ?? 0, printed.start).split(/\r\n?|\n|\f/);
    const continuesLine = lines.length === 1;
    const own = lines.pop() ?? "";
    // The rest of the previous value's line belongs to that value.
    const above = lines.slice(previous ? 1 : 0).filter((line) => /[\p{L}\d]/u.test(line));
    const kindsAbove = above.map(kindOf);
    let kind = kindOf(own);
    if (previous && [...kindsAbove, kind][0] === "change") previous.isNearChange = true;
    isInBreakdown ||= kind === "breakdown" || kindsAbove.includes("breakdown");
    if (kind === "final") isInBreakdown = false;
    // "19% net 40.00 tax 7.60 gross 47.60" is the breakdown of one rate.
    if (!continuesLine) isRateLine = kind === "partial" && own.includes("%") && !CLAUSE_END.test(own);

    const isNearChange = kind === "change" || kindsAbove.at(-1) === "change" || previous?.kind === "change";
    const mention: Mention = {
      ...printed,
      kind,
      isInRow: false,
      isInBreakdown: isInBreakdown || (isRateLine && continuesLine),
      isNearChange,
    };
    if (kind || hasWord(own) || !continuesLine) echoed.length = 0;
    if (!kind && !hasWord(own)) {
      if (previous && continuesLine) {
        kind = previous.kind;
        const isPeer = printed.values.length > 0 && !printed.isBare && !previous.isBare;
        // A total that stands under both debit and credit is still the one total.
        const isEcho = !previous.isInRow && printed.values.join() === previous.values.join();
        if (isPeer && isEcho) echoed.push(previous);
        else if (isPeer) for (const each of [...echoed.splice(0), previous, mention]) each.isInRow = true;
      } else if (!/\d/.test(own) && isOnlyLabel(above.at(-1) ?? "")) kind = kindsAbove.at(-1);
    }
    mention.kind = kind;
    // Tills print money that changes hands with either sign.
    if (kind === "tendered" || kind === "change")
      mention.values = printed.values.map((value) => value.replace("-", ""));
    mentions.push(mention);
    previous = mention;
  }
  // The last entry only stood for the end of the text.
  mentions.pop();
  labelRows(plain, mentions, kindOf);
  labelStacks(plain, mentions, kindOf);
  return mentions;
}
