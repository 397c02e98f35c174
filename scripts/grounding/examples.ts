// What each model learns from: invented bills, and real ones whose licence allows it.
import { SourceText } from "../../src/engine/request/source-text.ts";
import { amountLabelling } from "../../src/grounding/labels/amount-labels.ts";
import type { Role } from "../../src/grounding/role.ts";
import { amountContest } from "../../src/grounding/score/amount-contest.ts";
import { dateContenders, idContenders } from "../../src/grounding/score/contests.ts";
import type { Model } from "../../src/grounding/score/ranking.ts";
import { Decimal, DOCUMENT_NUMBER, DUE_DATE, ISSUE_DATE, type PositionedText, TOTAL } from "../../src/index.ts";
import { canonicalIdentifier } from "../../src/values/identifier.ts";
import { pick, type Random, seeded } from "../lib/traffic.ts";
import type { Bill } from "./bills.ts";
import { FORMATS, LOSSY_FORMATS } from "./generator/formats.ts";
import { inventBill, inventUnclearBill } from "./generator/invent.ts";
import { withHeavyNoise, withNoise } from "./generator/noise.ts";
import type { Field } from "./generator/sheet.ts";
import type { Example } from "./softmax.ts";

export type Lesson = Example & { model: Model };

/** A real bill counts for this many invented ones. */
const REAL_WEIGHT = 3;
const SHARES_HIDDEN = { sums: 0.3, place: 0.35, size: 0.4, repeat: 0.3 };
const ONLY_LABELS: Role = { ...ISSUE_DATE, part: undefined };

/** A role of the user's own has no sums and no usual place. */
const labelsOnly = (contenders: Example["contenders"]): Example["contenders"] =>
  contenders.map(({ value, signals }) => ({
    value,
    signals: signals.filter((signal) => /^base|^label|^shape/.test(signal)),
  }));

function lessonsFrom(
  source: SourceText,
  currency: string | undefined,
  truth: Partial<Record<Field, string[]>>,
  weight: number,
): Lesson[] {
  const amounts = amountContest(source, amountLabelling(TOTAL), currency).contenders;
  const questions: { model: Model; right: string[] | undefined; contenders(): Example["contenders"] }[] = [
    { model: "total", right: truth.total, contenders: () => amounts },
    { model: "due", right: truth.amountDue, contenders: () => amounts },
    { model: "subtotal", right: truth.subtotal, contenders: () => amounts },
    { model: "tax", right: truth.tax, contenders: () => amounts },
    { model: "issued", right: truth.date, contenders: () => dateContenders(source, ISSUE_DATE) },
    { model: "labelled", right: truth.dueDate, contenders: () => dateContenders(source, DUE_DATE) },
    { model: "number", right: truth.number, contenders: () => idContenders(source, DOCUMENT_NUMBER) },
  ];
  return questions.flatMap(({ model, right, contenders }) =>
    right ? { model, right, weight, contenders: contenders() } : [],
  );
}

/** A value with no label must not pass in a role that only labels define, however often a guess would be right. */
function needingLabels(lesson: Lesson): Lesson {
  if (lesson.model !== "labelled" && lesson.model !== "number") return lesson;
  const isLabelled = (signals: string[]): boolean =>
    signals.some((signal) => /^label:(?:final|named|vague|number|below|starts)/.test(signal));
  const right = lesson.right.filter((each) =>
    lesson.contenders.some(({ value, signals }) => value === each && isLabelled(signals)),
  );
  return { ...lesson, right };
}

/** Where noise destroyed the right value, no signal could have helped. At full weight, it would teach doubt of every label. */
function lightIfLost(lesson: Lesson): Lesson {
  const isLost = lesson.right.length > 0 && !lesson.contenders.some(({ value }) => lesson.right.includes(value));
  return isLost ? { ...lesson, weight: lesson.weight / 4 } : lesson;
}

/** Invented bills are tidier than real ones. Hiding groups of signals teaches each to stand without the others. */
function thinned(lesson: Lesson, random: Random): Lesson {
  const hidden = Object.entries(SHARES_HIDDEN).flatMap(([group, share]) => (random() < share ? group : []));
  const isShown = (signal: string): boolean => !hidden.some((group) => signal.startsWith(group));
  return {
    ...lesson,
    contenders: lesson.contenders.map(({ value, signals }) => ({ value, signals: signals.filter(isShown) })),
  };
}

export function inventedLessons(seed: number): Lesson[] {
  const random = seeded(seed);
  const isUnclear = random() < 0.08;
  const sheet = isUnclear ? inventUnclearBill(random) : inventBill(random);
  const noise = pick(random, [withNoise, withHeavyNoise]);
  // Noise could hide what makes an unclear bill so, and leave one that looks clear.
  const blocks = isUnclear ? sheet.blocks : noise(sheet.blocks, pick(random, [0, 0, 0, 0.05, 0.15]), random);
  const { "single spaces": singleSpaces, "a line for each cell": lineForEachCell } = LOSSY_FORMATS;
  const lossy = isUnclear ? [] : [...Object.values(LOSSY_FORMATS), lineForEachCell];
  const format = pick(random, [...Object.values(FORMATS), ...lossy, singleSpaces, singleSpaces, singleSpaces]);
  const source = new SourceText(format(blocks, random), sheet.locale);
  const lessons = lessonsFrom(source, sheet.currency, sheet.truth, 1);
  lessons.push({
    model: "labelled",
    right: sheet.truth.date,
    weight: 0.5,
    contenders: dateContenders(source, ONLY_LABELS),
  });
  if (sheet.charge) {
    const role = { labels: [sheet.charge.label], not: ["total", "tax"] };
    const { contenders } = amountContest(source, amountLabelling(role), sheet.currency);
    lessons.push({ model: "labelled", right: [sheet.charge.value], weight: 1, contenders: labelsOnly(contenders) });
  }
  return lessons
    .map(lightIfLost)
    .map(needingLabels)
    .map((lesson) => (isUnclear ? lesson : thinned(lesson, random)));
}

export function realLessons({ text, boxes, truth, language, country }: Bill): Lesson[] {
  const amount = (value: string | undefined): string[] | undefined =>
    value === undefined ? undefined : [Decimal.of(value).toString()];
  const right = {
    total: amount(truth.total),
    amountDue: amount(truth.payable),
    subtotal: amount(truth.subtotal),
    tax: amount(truth.tax),
    date: truth.date ? [truth.date] : undefined,
    dueDate: truth.dueDate ? [truth.dueDate] : undefined,
    number: truth.number ? [canonicalIdentifier(truth.number)] : undefined,
  };
  const spans = boxes?.map(([text, x0, y0, x1, y1, page]) => ({ text, box: [x0, y0, x1, y1], page: page + 1 }));
  const sources = spans ? [text, { spans } as PositionedText] : [text];
  const locale = country && `${language}-${country}`;
  const lessons = sources.flatMap((source) =>
    lessonsFrom(new SourceText(source, locale), truth.currency, right, REAL_WEIGHT / sources.length),
  );
  return lessons.map(lightIfLost).map(needingLabels);
}
