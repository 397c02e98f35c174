import * as z from "zod";
import { DECISIONS } from "../engine/verdict/verdict.ts";
import { total } from "../values/collections.ts";
import { distributionSchema } from "./distribution.ts";

export const sampleSchema = z
  .object({
    id: z.string(),
    at: z.int().meta({ format: "int64" }),
    subject: z.string().optional(),
    decision: z.enum(DECISIONS),
    findings: z.array(z.object({ rule: z.string(), code: z.string(), path: z.string(), shadow: z.boolean() })),
    output: z.unknown().describe("Redacted field by field"),
  })
  .meta({ id: "Sample" });

/** What sets one line of traffic apart from another. */
export const seriesSchema = z.object({
  version: z.int(),
  hash: z.string().max(64),
  model: z.string().max(200),
  promptVersion: z.string().max(200),
  synthetic: z.boolean(),
});

/** The results of the verdicts of one series in one minute. Everything in it adds up, so it can be split and merged. */
const eventSchema = z.object({
  id: z.string().min(1).max(64),
  tenant: z.string().min(1).max(64),
  contract: z.string().min(1).max(64),
  series: seriesSchema,
  minute: z.int().min(0),
  /** Keys are parts joined by "|". See `Tally`. */
  counts: z.record(z.string(), z.number().min(0)),
  /** Watched fields. */
  fields: z.record(z.string(), distributionSchema),
  /** Accepted values that limits are learned from, with the quantile and days to learn. */
  history: z.record(z.string(), distributionSchema),
  learning: z.record(z.string(), z.object({ quantile: z.number(), days: z.number() })),
  samples: z.array(sampleSchema),
});

export const messageSchema = z.object({ format: z.literal(1), events: z.array(eventSchema) });

export type Sample = z.infer<typeof sampleSchema>;
export type Series = z.infer<typeof seriesSchema>;
export type RuleEvent = z.infer<typeof eventSchema>;
export type Message = z.infer<typeof messageSchema>;

/** Under the 128,000 bytes of a queue message, with room for its metadata. */
const MAX_MESSAGE_BYTES = 120_000;

const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** Every other entry of an event, from its first or from its second. */
function halfOf(event: RuleEvent, start: 0 | 1): RuleEvent {
  // The count runs on from part to part, so that parts of one entry each do not all land in the same half.
  let entriesBefore = 0;
  function everyOther<Entry>(entries: Entry[]): Entry[] {
    const kept = entries.filter((_, index) => (entriesBefore + index) % 2 === start);
    entriesBefore += entries.length;
    return kept;
  }
  const counts = Object.fromEntries(everyOther(Object.entries(event.counts)));
  const fields = Object.fromEntries(everyOther(Object.entries(event.fields)));
  const history = Object.fromEntries(everyOther(Object.entries(event.history)));
  const samples = everyOther(event.samples);
  return { ...event, counts, fields, history, samples, id: crypto.randomUUID() };
}

/** Halves an event until each piece fits a message. An entry that is too large on its own is dropped. */
function split(event: RuleEvent): RuleEvent[] {
  if (bytesOf(event) <= MAX_MESSAGE_BYTES) return [event];
  const { counts, fields, history, samples } = event;
  const entries = total([counts, fields, history, samples].map((part) => Object.keys(part).length));
  return entries > 1 ? [...split(halfOf(event, 0)), ...split(halfOf(event, 1))] : [];
}

/** Packs events into as few messages as the size limit allows. */
export function packMessages(events: RuleEvent[]): Message[] {
  const messages: Message[] = [];
  let room = 0;
  for (const event of events.flatMap(split)) {
    const bytes = bytesOf(event) + 1;
    if (bytes > room) {
      messages.push({ format: 1, events: [] });
      room = MAX_MESSAGE_BYTES;
    }
    messages.at(-1)?.events.push(event);
    room -= bytes;
  }
  return messages;
}
