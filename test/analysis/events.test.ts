import { expect, test } from "vitest";
import { distributionOf } from "../../src/analysis/distribution.ts";
import { messageSchema, packMessages } from "../../src/analysis/event.ts";
import { toPrometheus } from "../../src/analysis/prometheus.ts";
import { eventOf } from "../support/events.ts";

test("many small events share a message", () => {
  expect(packMessages(Array.from({ length: 100 }, () => eventOf()))).toHaveLength(1);
});

test("a large event is split to fit the queue, and loses nothing", () => {
  const values = distributionOf(Array.from({ length: 400 }, (_, index) => index / 7));
  const history = Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`用户:${index}`, values]));
  const messages = packMessages([eventOf({ history })]);
  for (const message of messages)
    expect(Buffer.byteLength(JSON.stringify(messageSchema.parse(message)))).toBeLessThan(127_000);
  const events = messages.flatMap((message) => message.events);
  expect(new Set(events.map(({ id }) => id)).size).toBe(events.length);
  expect(Object.assign({}, ...events.map((event) => event.history))).toEqual(history);
  expect(events.flatMap(({ counts }) => Object.entries(counts))).toEqual([["decision|PASS", 1]]);
});

test("a model's name stays text in Prometheus", () => {
  const { series } = eventOf();
  const text = toPrometheus([
    { contract: "c", series: { ...series, model: 'a"}\nevil 1\\' }, counts: { "decision|PASS": 2 } },
  ]);
  expect(text.trim().split("\n").at(-1)).toBe(
    String.raw`assay_verdicts_total{contract="c",version="1",hash="h",model="a\"}\nevil 1\\",synthetic="false",prompt_version="",decision="PASS"} 2`,
  );
});
