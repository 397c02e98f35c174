import { distance } from "fastest-levenshtein";
import type { SourceText } from "../../engine/request/source-text.ts";
import { allIdsOf, idsOf } from "../candidates/ids.ts";
import { isPrintedMisread } from "../candidates/misread.ts";
import { plainText } from "../document/document.ts";
import { isWellRead } from "../document/legibility.ts";
import type { Span } from "../document/span.ts";
import { absent, DAMAGED, doubtful, type Grounding, POORLY_READ } from "../grounding.ts";
import type { Role } from "../role.ts";
import { idContenders } from "../score/contests.ts";
import { decide, holderIn } from "../score/decide.ts";
import { Ranking, type Standing } from "../score/ranking.ts";
import { findText } from "./find-text.ts";
import { digitsOf, once } from "./search.ts";
import { canonicalId, findWholeId } from "./whole-id.ts";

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
  const whole = findWholeId(source, text, within, not);
  if (whole?.verdict === "found") return whole;
  const isName = /\p{L}{3}/u.test(text) && /\S\s+\S/.test(text) && !/^[A-Z]{2}\d\d /i.test(text);
  const named = isName ? findText(source, text, { within, not, isExact: true }) : undefined;
  if (named?.verdict === "found") return named;
  return whole ?? named ?? notFound(source, text, within);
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
  const exact = ranking.of(id);
  if (exact) return exact;
  const bare = ranking.of(id.replace(/^\p{L}{1,3}(?=\d)/u, ""));
  if (!bare) return undefined;
  const { start, end } = bare.best.span;
  const prefixLength = id.length - bare.value.length;
  const withPrefix = source.read(plainText).slice(Math.max(0, start - 1 - prefixLength), end);
  return canonicalId(withPrefix) === id && !id.startsWith("N") ? bare : undefined;
}

const differsInOneLetter = (a: string, b: string): boolean => digitsOf(a) === digitsOf(b) && distance(a, b) === 1;

/** For an id that is no contender. `text` is as the output gives it, and `id` its canonical form. */
function notInRole(source: SourceText, text: string, id: string, { role, within }: IdSearch): Grounding {
  const elsewhere = /\d/.test(id) ? findWholeId(source, text, within) : undefined;
  const holder = idInRole(source, role);
  const rival = holder?.best.span;
  if (elsewhere) return doubtful("The id is in the source, but not as a whole in this role.", rival);
  if (holder && differsInOneLetter(holder.value, id)) return doubtful(DAMAGED, rival);
  return notFound(source, text, within);
}

/** Finds an id in its role. Another id in the role is never proof enough to block, since labels of ids vary too much. */
export function findIdInRole(source: SourceText, text: string, search: IdSearch): Grounding {
  const { role, within, maySeveral } = search;
  const id = canonicalId(text).replace(/^#/, "");
  const usual = rankingFor(source, role);
  const ranking = standingOf(source, usual, id) ? usual : rankingWithItems(source, role);
  const own = standingOf(source, ranking, id);
  if (!own) return notInRole(source, text, id, search);
  const isLabelledAsBest = ranking.standings[0]?.best.mention.kind === own.best.mention.kind;
  const isUnrivalled = maySeveral && isLabelledAsBest && own.score >= 0;
  const grounding = decide(ranking, { value: own.value, within, isUnrivalled, isWellRead: () => true });
  return grounding.verdict === "contradicted" ? { ...grounding, verdict: "doubtful" } : grounding;
}
