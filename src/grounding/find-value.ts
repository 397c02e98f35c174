import type { SourceText } from "../engine/source-text.ts";
import { upsert } from "../values/collections.ts";
import { dateTokens } from "./dates.ts";
import { amountHolders, dateHolders } from "./holders.ts";
import { labelColumns, lineBefore } from "./layouts.ts";
import { mentionsOf, type Printed } from "./mentions.ts";
import { type NumberToken, numberIndex } from "./numbers.ts";
import { plainText } from "./plain-text.ts";
import { labelReader, type Role } from "./role.ts";
import { type Grounding, inside, type Span } from "./span.ts";
import { byReading, OTHER_LABEL, TWO_READINGS, type Weigher, weigh } from "./weigh.ts";

export interface Search {
  role: Role | undefined;
  /** The places of the quote that must hold the value. */
  within: Span[] | undefined;
  currency?: string;
}

const weighers = (): Map<Role, Map<string, Weigher>> => new Map();

function weigherFor(source: SourceText, role: Role, variant: string, create: () => Weigher): Weigher {
  return upsert(
    upsert(source.read(weighers), role, () => new Map()),
    variant,
    create,
  );
}

function anywhere<Token extends Span>(
  tokens: Token[],
  readingsOf: (token: Token) => string[],
  value: string,
  isQuoted: boolean,
): Grounding {
  let unsure: Token | undefined;
  for (const token of tokens) {
    const readings = readingsOf(token);
    if (!readings.includes(value)) continue;
    if (readings.length === 1) return { verdict: "found", span: token };
    unsure ??= token;
  }
  if (unsure) return { verdict: "doubtful", reason: TWO_READINGS, rival: unsure };
  return { verdict: "absent", reason: `The value is not in the ${isQuoted ? "quote" : "source"}.`, rival: tokens[0] };
}

/** `value` is canonical decimal text. */
export function findNumber(source: SourceText, value: string, { role, within, currency }: Search): Grounding {
  const { tokens, candidates, readings } = source.read(numberIndex);
  const readingsOf = (token: NumberToken): string[] => readings(token, currency);
  if (!role)
    return anywhere(
      within?.flatMap((span) => inside(tokens, span)) ?? candidates(value),
      readingsOf,
      value,
      within !== undefined,
    );
  return weigherFor(source, role, `amount ${currency}`, () => {
    const plain = source.read(plainText);
    const amounts = tokens.filter((token) => isAmount(plain, token));
    const formatted = amounts.filter(({ looksLikeMoney }) => looksLikeMoney);
    const hasCents = formatted.filter(({ shows }) => shows).length > formatted.length / 2;
    const printed = amounts.map((token) => {
      const isUnlikeAmount = hasCents || !/^[1-9]\d{2,6}$/.test(plain.slice(token.start, token.end));
      const isBare = formatted.length > 0 && !token.looksLikeMoney && isUnlikeAmount;
      return { start: token.start, end: token.end, values: readingsOf(token), isBare };
    });
    const mentions = mentionsOf(plain, printed, role);
    return weigh(mentions, amountHolders(mentions, role));
  })(value, within);
}

/** A bare whole number is a count or a code, unless it ends its line or clause. */
function isAmount(plain: string, { isPercent, looksLikeMoney, start, end }: NumberToken): boolean {
  if (isPercent) return false;
  return (
    looksLikeMoney ||
    (end - start <= 12 && /^(?:[ \t|]*(?:$|[\r\n;，。])|[.,](?:\s|$))/.test(plain.slice(end, end + 12)))
  );
}

/** Takes any of these dates, whatever its label. */
function anyDateOf(dates: Printed[]): Weigher {
  const byValue = byReading(dates);
  return (value, within) => {
    const candidates = within?.flatMap((span) => inside(dates, span)) ?? byValue.get(value);
    return anywhere(candidates ?? dates.slice(0, 1), ({ values }) => values, value, within !== undefined);
  };
}

const anyPrintedDate = (source: SourceText): Weigher => anyDateOf(source.read(dateTokens));

/** Any date but those that directly follow a wrong label. */
function unlessRuledOut(source: SourceText, role: Role): Weigher {
  const [plain, kindOf] = [source.read(plainText), labelReader(role)];
  const isEligible = ({ start }: Span): boolean =>
    kindOf(
      lineBefore(plain, start)
        .split(/[\d!;]/)
        .at(-1) ?? "",
    ) !== "not";
  const eligible = anyDateOf(source.read(dateTokens).filter(isEligible));
  return (value, within) => {
    const found = eligible(value, within);
    return found.verdict === "absent" && source.read(anyPrintedDate)(value, within).verdict === "found"
      ? { verdict: "contradicted", reason: OTHER_LABEL, rival: found.rival }
      : found;
  };
}

/** `value` is YYYY-MM-DD. */
export function findDate(source: SourceText, value: string, { role, within }: Search): Grounding {
  if (!role) return source.read(anyPrintedDate)(value, within);
  return weigherFor(source, role, "date", () => {
    if (role.labels.length === 0 && !role.final) return unlessRuledOut(source, role);
    const plain = source.read(plainText);
    const mentions = mentionsOf(plain, source.read(dateTokens), role);
    labelColumns(plain, mentions, labelReader(role));
    return weigh(mentions, dateHolders(mentions));
  })(value, within);
}
