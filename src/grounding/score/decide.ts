import { firstInside, type Span } from "../document/span.ts";
import { contradicted, DAMAGED, doubtful, found, type Grounding, TWO_READINGS } from "../grounding.ts";
import { isConfirming } from "../signals/arithmetic/arithmetic.ts";
import type { Contender } from "../signals/signal.ts";
import type { Ranking, Standing } from "./ranking.ts";

/** A pass needs this score, and this lead over every rival. A lead of 0.7 doubles the odds. */
const MIN_SUPPORT = -1;
const MIN_MARGIN = 0.6;
/** A block needs a rival with this score and this lead. Where the scan is poor, the rival must lead by more. */
const MIN_RIVAL_SUPPORT = 0.5;
const MIN_RIVAL_LEAD = 5;
const MIN_RIVAL_LEAD_IF_POOR = 8;
/** To say unasked that a value has the role. */
const MIN_HOLDER_SUPPORT = 1.5;

export interface Question {
  value: string;
  /** The places of the quote that must hold the value. */
  within: Span[] | undefined;
  /** Whether another value is the same figure by another convention, and so no rival. */
  isVariant?: (other: Standing) => boolean;
  /** Any number of values may have the role, so none is a rival. */
  isUnrivalled?: boolean;
  /** Whether more than its size and place speaks for a value. By default, its score alone decides. */
  hasGrounds?: (standing: Standing) => boolean;
  isWellRead(): boolean;
}

/** Whether two values are one figure by two conventions, and so no rivals. */
export type VariantTest = (a: Standing, b: Standing) => boolean;

/** The value that has the role, if one clearly does. */
export function holderIn({ standings }: Ranking, areVariants?: VariantTest): Standing | undefined {
  const [first] = standings;
  if (!first || first.score < MIN_HOLDER_SUPPORT) return undefined;
  const rival = standings.find((other) => other !== first && !areVariants?.(first, other));
  const lead = first.score - (rival?.score ?? -Infinity);
  return lead >= MIN_MARGIN ? first : undefined;
}

/** A reading that the print leaves open counts only if a sum closes with it. */
const isCertain = ({ mention, signals }: Contender): boolean =>
  mention.candidate.values.length === 1 ||
  signals.some((signal) => isConfirming(signal) || /^sums:.* by (?:rate and )?sum|^sums:before/.test(signal));

function shownIn({ best, contenders }: Standing, within: Span[] | undefined): Grounding {
  if (!within) return found(best.span);
  const labelled = contenders.filter(({ mention }) => mention.kind !== undefined || best.mention.kind === undefined);
  const spans = labelled.map((contender) => contender.span);
  const span = firstInside([best.span], within) ?? firstInside(spans, within);
  if (span) return found(span);
  return { verdict: "absent", reason: "The quote does not show the value in this role.", rival: best.span };
}

/** It stands in the document as it is: the scan did not damage it, and it was not added up. */
const isPrintedIntact = ({ best: { mention, span } }: Standing): boolean =>
  !mention.candidate.isDamaged && span.start >= mention.line.start;

function twoReadings({ best }: Standing): Grounding {
  return doubtful(best.mention.candidate.isDamaged ? DAMAGED : TWO_READINGS, best.span);
}

/** Judges a value that the document prints. */
export function decide(
  ranking: Ranking,
  { value, within, isVariant, isUnrivalled, hasGrounds = () => true, isWellRead }: Question,
): Grounding {
  const own = ranking.of(value);
  const isRival = (other: Standing): boolean => other !== own && !isVariant?.(other);
  const rival = isUnrivalled ? undefined : ranking.standings.find(isRival);
  const strongest = isVariant ? ranking.standings.find((other) => !isRival(other)) : own;
  const score = strongest?.score ?? -Infinity;
  const lead = score - (rival?.score ?? -Infinity);

  if (own && hasGrounds(own) && score >= MIN_SUPPORT && lead >= MIN_MARGIN) {
    return own.contenders.some(isCertain) ? shownIn(own, within) : twoReadings(own);
  }
  if (own && rival?.best.mention.candidate.values.includes(value)) return twoReadings(own);
  if (!rival || rival.score < MIN_SUPPORT || lead >= MIN_MARGIN) {
    return doubtful("The value is in the source, but neither a label nor a sum gives it this role.", own?.best.span);
  }

  const reasons = ranking.reasonsFor(rival, own);
  const rivalLead = -lead;
  const isSound = rival.score >= MIN_RIVAL_SUPPORT && isPrintedIntact(rival) && hasGrounds(rival);
  const isClear = isSound && rivalLead >= MIN_RIVAL_LEAD;
  if (isClear && (rivalLead >= MIN_RIVAL_LEAD_IF_POOR || isWellRead())) {
    return contradicted(`The source gives another value in this role, by ${reasons}.`, rival.best.span);
  }
  return doubtful(`Another value in the source may have this role, by ${reasons}.`, rival.best.span);
}
