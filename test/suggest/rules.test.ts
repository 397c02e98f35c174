import * as fc from "fast-check";
import { expect, test } from "vitest";
import { amount, between, pick, seeded } from "../../scripts/lib/traffic.ts";
import { codeOf } from "../../src/analysis/suggest/candidate.ts";
import { printCode } from "../../src/analysis/suggest/code.ts";
import { suggest } from "../../src/analysis/suggest/suggest.ts";
import { contractOf } from "../../src/analysis/suggest/trial.ts";
import { isAccepted, judge } from "../../src/index.ts";
import { invoiceLogs, isWrongLine } from "../support/logs.ts";

function learn(entries, wishes = {}) {
  const logs = entries.map(({ input, ...request }, line) => ({ line, request: { ...request, source: input } }));
  const suggestion = suggest(logs, { name: "learnt", ...wishes });
  const enforced = suggestion.rules.filter(({ isShadow }) => !isShadow).map(({ candidate }) => candidate);
  const contract = contractOf(suggestion.frame, enforced);
  return {
    ...suggestion,
    enforced: enforced.map((candidate) =>
      printCode(codeOf(candidate))
        .replace(/"[^"]+", /, "")
        .replaceAll('"', ""),
    ),
    shadowed: suggestion.rules.filter(({ isShadow }) => isShadow).map(({ candidate }) => candidate.id),
    accepts: ({ input, ...request }) => isAccepted(judge(contract, { ...request, source: input })),
  };
}

function outputs(count, make, seed = 7) {
  const random = seeded(seed);
  return Array.from({ length: count }, (_, index) => ({ output: make(random, index) }));
}

test("what is learnt from logs with one in ten wrong stops the wrong ones among unseen lines, and no others", () => {
  const { accepts, enforced, outputs: tried } = learn(invoiceLogs(200));
  const unseen = invoiceLogs(200, 2);
  expect(unseen.map(accepts)).toEqual(unseen.map((_, index) => !isWrongLine(index)));
  expect(tried.map(({ findings }) => findings.length > 0)).toEqual(tried.map(({ line }) => isWrongLine(line)));
  expect(enforced).toEqual(
    expect.arrayContaining([
      "rule.cited(number, { role: DOCUMENT_NUMBER })",
      "rule.dateInSource(date, { role: ISSUE_DATE })",
      "rule.numberInSource(tax, { role: TAX, currency: currency })",
      "rule.after(dueDate, date)",
    ]),
  );
});

test("only the sums that no others imply are kept, each with its optional terms", () => {
  const { enforced } = learn(invoiceLogs(200).map(({ output }) => ({ output })));
  expect(enforced.filter((each) => each.startsWith("rule.sum")).sort()).toEqual([
    "rule.sum(subtotal, { of: lines[].amount })",
    "rule.sum(total, { of: [subtotal, tax], minus: discount })",
  ]);
});

test("any signed sum of up to five fields is found, whatever other fields stand beside it", () => {
  const signs = fc.array(fc.constantFrom(1, -1, 0), { minLength: 4, maxLength: 4 });
  const property = fc.property(signs, fc.nat(), (others, seed) => {
    const make = (random, index) => {
      const parts = [between(random, 90_000, 99_999), ...others.map(() => between(random, 100, 9_000))];
      const sum = parts.reduce((all, part, at) => all + part * [1, ...others][at], 0);
      const fields = parts.map((part, at) => [`part${at}`, amount(part)]);
      return { ...Object.fromEntries(fields), sum: amount(isWrongLine(index) ? sum + 100 : sum) };
    };
    fc.pre(others.some(Boolean));
    const { accepts } = learn(outputs(80, make, seed));
    const unseen = outputs(20, make, seed + 1);
    expect(unseen.map(accepts)).toEqual(unseen.map((_, index) => !isWrongLine(index)));
  });
  fc.assert(property, { numRuns: 15 });
});

test("in fields that have nothing to do with each other, nothing is enforced", () => {
  const property = fc.property(fc.nat(), fc.integer({ min: 20, max: 300 }), (seed, count) => {
    const make = (random) => ({
      ...Object.fromEntries([..."abcdef"].map((key) => [key, between(random, 0, 9)])),
      price: amount(between(random, 1, 5_000)),
      kind: pick(random, ["x", "y", "z"]),
      note: pick(random, [null, "n"]),
    });
    expect(learn(outputs(count, make, seed)).enforced).toEqual([]);
  });
  fc.assert(property, { numRuns: 15 });
});

test("a term that is often unknown does not count as zero", () => {
  const { accepts } = learn(
    outputs(200, (random) => {
      const [net, tax] = [between(random, 1_000, 9_000), between(random, 100, 900)];
      const orUnknown = (cents) => (random() < 0.25 ? null : amount(cents));
      return { net: orUnknown(net), tax: orUnknown(tax), total: amount(net + tax) };
    }),
  );
  const cases = [
    { net: null, tax: "1", total: "9" },
    { net: "8", tax: null, total: "9" },
    { net: "8", tax: "2", total: "9" },
  ];
  expect(cases.map((output) => accepts({ output }))).toEqual([true, true, false]);
});

test("conditions, uniqueness and echoes of the context are found", () => {
  const entries = outputs(300, (random, index) => {
    const status = pick(random, ["approved", "rejected", "pending"]);
    return {
      ticketId: `T-${index}`,
      status,
      reason: status === "rejected" ? `why ${index}` : null,
      refund: amount(status === "approved" ? between(random, 100, 9_000) : 0),
      items: [1, 2].map((place) => ({ sku: `S${place}${between(random, 10, 99)}` })),
    };
  }).map(({ output }) => ({ output, context: { ticket: output.ticketId, other: 1 } }));
  const { enforced, accepts } = learn(entries);
  expect(
    enforced.map((each) =>
      each.replace(/(rule.is\(status), (.*)\) }/, (_, call, names) => `${call}, ${names.split(", ").sort()}) }`),
    ),
  ).toEqual([
    "rule.compare(ticketId, =, context.ticket)",
    "rule.required(reason, { when: rule.is(status, rejected) })",
    "rule.forbidden(reason, { when: rule.is(status, approved,pending) })",
    "rule.compare(refund, =, 0, { when: rule.is(status, pending,rejected) })",
    "rule.unique(items[].sku)",
  ]);
  expect(entries.every(accepts)).toBe(true);
});

test("the range and the names that the logs happen to hold stop nothing", () => {
  const { accepts, shadowed } = learn(
    outputs(100, (random) => ({
      fee: amount(between(random, 1, 900)),
      currency: "EUR",
      kind: pick(random, ["a", "b"]),
    })),
  );
  expect(shadowed).toEqual(["fee-is-usual", "currency-is-usual", "kind-is-usual"]);
  expect(accepts({ output: { fee: "-5000", currency: "JPY", kind: "c" } })).toBe(true);
});

test("the inferred schema knows money, dates, currencies and ids, and leaves alone an id whose case matters", () => {
  const { frame } = learn(
    outputs(200, (_, index) => ({
      orderId: `A-${index}`,
      chargeId: `ch_${index}x`,
      zip: `0${index}`,
      total: index + 0.5,
      rate: "0.19",
      day: index === 3 ? "yesterday" : "2027-01-02",
      at: "2027-01-02T09:00:00Z",
      currency: "usd",
      ...(index % 2 ? { count: 1 } : {}),
      ...(index === 5 ? { invented: true } : {}),
    })),
  );
  expect(printCode(frame.schema).replaceAll('"', "")).toBe(
    "z.strictObject({ orderId: identifier(), chargeId: z.string(), zip: identifier(), total: money(), rate: decimal(), " +
      "day: date(), at: instant(), currency: currency(), count: z.number().optional() })",
  );
});

test("a long sum with many optional terms is found whole, and not as a short one that seldom applies", () => {
  const make = (random, index) => {
    const sometimes = (share) => (random() < share ? between(random, 800, 30_000) : null);
    const gross = between(random, 200_000, 600_000);
    const taken = [1, 1, 0.7, 0.25, 0.1, 0.05].map(sometimes);
    const net = isWrongLine(index) ? gross : taken.reduce((left, part) => left - part, gross);
    const fields = taken.map((part, place) => [`part${place}`, part && amount(part)]);
    return { gross: amount(gross), ...Object.fromEntries(fields), net: amount(net) };
  };
  for (const seed of [1, 2, 3, 4, 5]) {
    const unseen = outputs(100, make, seed + 10);
    expect(unseen.map(learn(outputs(400, make, seed)).accepts)).toEqual(unseen.map((_, index) => !isWrongLine(index)));
  }
});

test("a sum that holds under one choice is found, and counts only the outputs that it speaks of", () => {
  const { enforced, rules, unchecked } = learn(
    outputs(300, (random, index) => {
      const [claimed, excess] = [between(random, 10_000, 90_000), between(random, 100, 5_000)];
      const decision = index % 3 === 0 ? "denied" : "approved";
      return {
        decision,
        claimed: amount(claimed),
        excess: amount(excess),
        payout: amount(index % 3 && claimed - excess),
      };
    }),
  );
  expect(enforced[0]).toBe("rule.sum(payout, { when: rule.is(decision, approved), of: claimed, minus: excess })");
  expect([rules[0].passed, unchecked]).toEqual([200, ["decision", "claimed", "excess", "payout"]]);
});

test("a field's own name serves as its role, and a number counts the days between two dates", () => {
  const day = (number) => `2027-03-${10 + number}`;
  const entries = outputs(100, (random) => {
    const [start, nights] = [between(random, 2, 9), between(random, 1, 9)];
    return { check_in: day(start), check_out: day(start + nights), nights };
  }).map(({ output }) => ({
    output,
    input: `Booked: ${day(0)}\nCheck-in: ${output.check_in}\nCheck-out: ${output.check_out}`,
  }));
  expect(learn(entries).enforced).toEqual([
    "rule.dateInSource(check_in, { role: { labels: [check in] } })",
    "rule.dateInSource(check_out, { role: { labels: [check out] } })",
    "rule.duration(check_out, { since: check_in, days: nights })",
  ]);
});

test("of two ways to write a sum under a condition, the plainer is taken", () => {
  const { enforced } = learn(
    outputs(300, (random, index) => {
      const [first, second, excess] = [90_000, 90_000, 5_000].map((most) => between(random, most / 10, most));
      return {
        decision: index % 3 === 0 ? "denied" : "approved",
        items: [first, second].map(amount),
        claimed: amount(first + second),
        excess: amount(excess),
        payout: amount(index % 3 && first + second - excess),
      };
    }),
  );
  expect(enforced.filter((each) => each.startsWith("rule.sum(payout"))).toEqual([
    "rule.sum(payout, { when: rule.is(decision, approved), of: claimed, minus: excess })",
  ]);
});
