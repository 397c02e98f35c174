import { distance } from "fastest-levenshtein";
import type { SourceText } from "../../engine/request/source-text.ts";
import { canonicalIdentifier } from "../../values/identifier.ts";
import { allIdsOf, ID_CHARACTER, idsOf, JOINT, LOOSE_JOINT } from "../candidates/ids.ts";
import { isPrintedMisread } from "../candidates/misread.ts";
import { type Document, documentOf } from "../document/document.ts";
import { isWellRead } from "../document/legibility.ts";
import { lettersOf } from "../document/letters.ts";
import { isAt, toPlain } from "../document/plain-text.ts";
import { holding, type Span } from "../document/span.ts";
import { absent, DAMAGED, doubtful, found, type Grounding, POORLY_READ } from "../grounding.ts";
import type { Role } from "../role.ts";
import { idContenders } from "../score/contests.ts";
import { decide, holderIn } from "../score/decide.ts";
import { Ranking, type Standing } from "../score/ranking.ts";
import { negationOf } from "../text/negation.ts";
import { isWithin, streamsOf } from "../text/streams.ts";
import { wrongLabelOf } from "../text/wrong-label.ts";
import { findText } from "./find-text.ts";
import { once } from "./search.ts";

const GOES_BACK = new RegExp(`(?<=${ID_CHARACTER}(?:${JOINT})?)(?=${ID_CHARACTER})`, "vy");
const GOES_ON = new RegExp(`(?<=${ID_CHARACTER})(?:${JOINT})?${ID_CHARACTER}`, "vy");
const MAY_GO_BACK = new RegExp(`(?<=\\d${LOOSE_JOINT})`, "vy");
const MAY_GO_ON = new RegExp(`(?<=\\d)${LOOSE_JOINT}`, "vy");
const IBAN = /\b[A-Z]{2}\d\d(?: [A-Z\d]{4}\b){2,7}(?: [A-Z\d]{1,3}\b)?(?<=\d[A-Z]{0,3})/g;
const MAX_PLACES = 1_000;

const ibansOf = (source: SourceText): Span[] =>
  Array.from(source.read(documentOf).text.matchAll(IBAN), ({ 0: raw, index }) => ({
    start: index,
    end: index + raw.length,
  }));

const canonical = (text: string): string => canonicalIdentifier(toPlain(text).toUpperCase());

/** Digits go on across a space only in short groups, as in an IBAN or a SIRET. Otherwise they are the next number. */
const joinsTwoNumbers = (printed: string): boolean => /[\r\n]|[^\s]{5}(?<=\d)\s+\d|\d\s+\d\S{5}/.test(printed);

/** The span with as many marks before and after it as the id has, as in "#17" or "A+". */
function withMarks({ plain }: Document, { start, end }: Span, id: string): Span {
  const leading = /^[^\p{L}\d]*/u.exec(id)?.[0].length ?? 0;
  const trailing = /[^\p{L}\p{M}\d]*$/u.exec(id.slice(-20))?.[0].length ?? 0;
  const gap = leading > 0 && plain[start - 1] === " " ? 1 : 0;
  const marks = /^\p{M}*/u.exec(plain.slice(end, end + 4))?.[0].length ?? 0;
  return { start: Math.max(0, start - leading - gap), end: end + marks + trailing };
}

/** Where the id stands as a whole, whatever its case and spacing: INV-104 is not in INV-1042. */
function findWhole(
  source: SourceText,
  text: string,
  within: Span[] | undefined,
  not?: readonly string[],
): Grounding | undefined {
  const document = source.read(documentOf);
  const { plain } = document;
  const id = canonical(text);
  const wanted = lettersOf(id).text;
  let doubt: Grounding | undefined;
  for (const stream of streamsOf(source, within)) {
    const { offsets, begins } = stream.letters;
    let tried = 0;
    for (const place of stream.placesOf(wanted)) {
      if (!begins[place] || begins[place + wanted.length] === false) continue;
      if (++tried > MAX_PLACES) break;
      const letters = { start: offsets[place] as number, end: (offsets[place + wanted.length - 1] as number) + 1 };
      const span = withMarks(document, letters, id);
      const printed = plain.slice(span.start, span.end);
      if (canonical(printed) !== id || joinsTwoNumbers(printed) || !isWithin(span, within)) continue;
      if (isAt(GOES_BACK, plain, span.start) || isAt(GOES_ON, plain, span.end)) continue;
      const iban = holding(source.read(ibansOf), span.start);
      if (iban && (iban.start < span.start || iban.end > span.end)) continue;
      const negation = /\d/.test(id) ? undefined : negationOf(document, span);
      const mayBePart = isAt(MAY_GO_BACK, plain, span.start) || isAt(MAY_GO_ON, plain, span.end);
      const label = not && wrongLabelOf(source, span, not);
      if (negation) doubt ??= doubtful("The source negates it.", negation);
      else if (label) doubt ??= doubtful("The id stands with another label.", label);
      else if (mayBePart) doubt ??= doubtful("The id may be only part of a longer one.", span);
      else return found(span);
    }
  }
  return doubt;
}

function notFound(source: SourceText, text: string, within: Span[] | undefined): Grounding {
  if (isPrintedMisread(source, [text])) return doubtful(DAMAGED);
  return source.read(isWellRead) ? absent("id", within) : doubtful(POORLY_READ);
}

/** Finds an id or a name, whatever its label. */
export function findId(
  source: SourceText,
  text: string,
  within: Span[] | undefined,
  not?: readonly string[],
): Grounding {
  const whole = findWhole(source, text, within, not);
  if (whole?.verdict === "found") return whole;
  const isName = /\p{L}{3}/u.test(text) && /\S\s+\S/.test(text) && !/^[A-Z]{2}\d\d /i.test(text);
  const named = isName ? findText(source, text, { within, not, isExact: true }) : undefined;
  return named?.verdict === "found" ? named : (whole ?? named ?? notFound(source, text, within));
}

const rankingFor = (source: SourceText, role: Role): Ranking =>
  once(source, role, "id", () => new Ranking(idContenders(source, role), "number"));

function rankingWithItems(source: SourceText, role: Role): Ranking {
  const ids = source.read(allIdsOf);
  if (ids.length === source.read(idsOf).length) return rankingFor(source, role);
  return once(source, role, "id of any line", () => new Ranking(idContenders(source, role, ids), "number"));
}

/** The id that has the role, if the source settles on one. */
export const idInRole = (source: SourceText, role: Role): Standing | undefined => holderIn(rankingFor(source, role));

export interface IdSearch {
  role: Role;
  within: Span[] | undefined;
  /** Each id with the label has the role, as on a list of invoices. */
  maySeveral: boolean;
}

/** The standing of "INV 17" is that of 17, where "INV" is all the label that it has. */
function standingOf(source: SourceText, ranking: Ranking, id: string): Standing | undefined {
  const bare = ranking.of(id.replace(/^\p{L}{1,3}(?=\d)/u, ""));
  if (ranking.of(id) || !bare) return ranking.of(id);
  const { start, end } = bare.best.span;
  const withPrefix = source.read(documentOf).plain.slice(Math.max(0, start - 1 - id.length + bare.value.length), end);
  return canonical(withPrefix) === id && !id.startsWith("N") ? bare : undefined;
}

const digitsOf = (id: string): string => id.replace(/\D/g, "");
const differsInOneLetter = (a: string, b: string): boolean => digitsOf(a) === digitsOf(b) && distance(a, b) === 1;

/** Finds an id in its role. Another id in the role is never proof enough to block, since labels of ids vary too much. */
export function findIdInRole(source: SourceText, text: string, { role, within, maySeveral }: IdSearch): Grounding {
  const id = canonical(text).replace(/^#/, "");
  const usual = rankingFor(source, role);
  const ranking = standingOf(source, usual, id) ? usual : rankingWithItems(source, role);
  const own = standingOf(source, ranking, id);
  if (!own) {
    const elsewhere = /\d/.test(id) ? findWhole(source, text, within) : undefined;
    const holder = idInRole(source, role);
    const rival = holder?.best.span;
    if (holder && !elsewhere && differsInOneLetter(holder.value, id)) return doubtful(DAMAGED, rival);
    return elsewhere
      ? doubtful("The id is in the source, but not as a whole in this role.", rival)
      : notFound(source, text, within);
  }
  const isLabelledAsBest = ranking.standings[0]?.best.mention.kind === own.best.mention.kind;
  const isUnrivalled = maySeveral && isLabelledAsBest && own.score >= 0;
  const grounding = decide(ranking, { value: own.value, within, isUnrivalled, isWellRead: () => true });
  return grounding.verdict === "contradicted" ? { ...grounding, verdict: "doubtful" } : grounding;
}
