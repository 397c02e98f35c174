import { defineContract, defineSource, defineToolset, judge, money, reference, toolResult } from "assay-gate";
import { checkCases } from "assay-gate/testing";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { calling, ran, user } from "../support/messages.ts";
import { chat, codes, toolCall } from "../support/verdicts.ts";

function toolsetWith(options, unchecked = ["find"]) {
  const schema = z.strictObject({ id: z.string(), amount: money().optional() });
  const act = defineContract({ name: "act", version: 1, schema, ...options });
  return defineToolset({ name: "agent", version: 1, tools: { act }, unchecked });
}

const citing = (from) => toolsetWith({ rules: (rule) => [rule.cited("given", "id", { from })] });
const ACT = ["act", { id: "AB-12" }];
const outcome = (toolset, messages, call = ACT, more = {}) => {
  const verdict = judge(toolset, { messages: [...messages, calling(call)], ...more });
  return codes(verdict)[0] ?? verdict.decision;
};

const FOUND = { order: "AB-12" };
const json = JSON.stringify;

/** The user asks, `find` answers, and the model calls `act`. */
const FORMATS = {
  "Chat Completions": (result, input) => [user("Go"), ...ran("find", {}, result), calling(["act", input])],
  Responses: (result, input) => [
    { type: "message", role: "user", content: [{ type: "input_text", text: "Go" }] },
    { type: "function_call", call_id: "a", name: "find", arguments: "{}" },
    { type: "function_call_output", call_id: "a", output: json(result) },
    { type: "reasoning", id: "rs", summary: [{ type: "summary_text", text: json(input) }] },
    { type: "function_call", call_id: "b", name: "act", arguments: json(input) },
  ],
  Anthropic: (result, input) => [
    user("Go"),
    { role: "assistant", content: [{ type: "tool_use", id: "a", name: "find", input: {} }] },
    user([{ type: "tool_result", tool_use_id: "a", content: [{ type: "text", text: json(result) }] }]),
    {
      role: "assistant",
      content: [
        { type: "text", text: json(input) },
        { type: "tool_use", id: "b", name: "act", input },
      ],
    },
  ],
  Gemini: (result, input) => [
    { parts: [{ text: "Go" }] },
    { role: "model", parts: [{ functionCall: { name: "find", args: {} } }] },
    { role: "user", parts: [{ functionResponse: { name: "find", response: { output: result } } }] },
    { role: "model", parts: [{ functionCall: { name: "act", args: input } }] },
  ],
  "Gemini Interactions": (result, input) => [
    { type: "user_input", content: [{ type: "text", text: "Go" }] },
    { type: "function_call", id: "a", name: "find", arguments: {} },
    { type: "function_result", call_id: "a", result },
    { type: "function_call", id: "b", name: "act", arguments: input },
  ],
  Bedrock: (result, input) => [
    user([{ text: "Go" }]),
    { role: "assistant", content: [{ toolUse: { toolUseId: "a", name: "find", input: {} } }] },
    user([{ toolResult: { toolUseId: "a", content: [{ json: result }] } }]),
    { role: "assistant", content: [{ toolUse: { toolUseId: "b", name: "act", input } }] },
  ],
  Ollama: (result, input) => [
    user("Go"),
    { role: "assistant", tool_calls: [{ function: { name: "find", arguments: {} } }] },
    { role: "tool", content: json(result) },
    { role: "assistant", tool_calls: [{ function: { name: "act", arguments: input } }] },
  ],
  "the AI SDK": (result, input) => [
    user("Go"),
    { role: "assistant", content: [{ type: "tool-call", toolCallId: "a", toolName: "find", input: {} }] },
    {
      role: "tool",
      content: [{ type: "tool-result", toolCallId: "a", toolName: "find", output: { type: "json", value: result } }],
    },
    { role: "assistant", content: [{ type: "tool-call", toolCallId: "b", toolName: "act", input }] },
  ],
};

describe.each(Object.entries(FORMATS))("in the format of %s", (_, write) => {
  const toolset = toolsetWith({
    references: { found: toolResult("find", z.object({ order: z.string() })) },
    rules: (rule) => [
      rule.cited("given", "id", { from: "tool:find" }),
      rule.ranFirst("looked", "find"),
      rule.compare("same", "id", "=", "refs.found.order"),
    ],
  });

  test("a tool's result is evidence and data, and the model's own words are neither", async () => {
    await fc.assert(
      fc.property(fc.stringMatching(/^[A-Z]{2}-\d{3,8}$/), (id) => {
        const [call] = judge(toolset, { messages: write({ order: id }, { id }) }).calls;
        expect(call).toMatchObject({
          decision: "PASS",
          tool: "act",
          evidence: [{ path: "/id", message: 2, from: "tool:find" }],
        });
        expect(json({ order: id }).slice(call.evidence[0].start, call.evidence[0].end)).toBe(id);
        expect(codes(judge(toolset, { messages: write({ order: `${id}7` }, { id }) }))).toEqual([
          "NOT_IN_SOURCE",
          "MISMATCH",
        ]);
      }),
    );
  });
});

test.each([
  ["the user", [user("It is ab-12.")], "PASS"],
  ["an early message", [user("AB-12"), { role: "assistant", content: "Sure?" }, user("Yes")], "PASS"],
  ["the model", [user("Hi"), { role: "assistant", content: "Is it AB-12?" }, user("Yes")], "NOT_IN_SOURCE"],
  ["the system prompt", [{ role: "system", content: "Such as AB-12." }, user("Hi")], "NOT_IN_SOURCE"],
  ["a record that was found by it", ran("find", { id: "AB-12" }, { id: "AB-12", state: "paid" }), "PASS"],
  ["an error that suggests it", ran("find", { id: "AB-13" }, "Error: did you mean AB-12?"), "PASS"],
  ...[
    "Error: no order AB-12",
    "Sorry, we have nothing under AB-12",
    { error: "AB-12 is unknown" },
    { id: "AB-12", found: false, took: 3 },
    { id: "AB-12", status: "not_found" },
    { query: "AB-12", results: [] },
    { said: "You asked for AB-12" },
  ].map((result) => [`the echo ${json(result)}`, ran("find", { id: "AB-12" }, result), "NOT_IN_SOURCE"]),
  [
    "the gate's own feedback",
    ran("act", { id: "X" }, 'Error: this call was not run. {"expected":"AB-12"}'),
    "NOT_IN_SOURCE",
  ],
])("an id from %s", (_, messages, expected) => {
  expect(outcome(citing(["user", "tool"]), messages)).toBe(expected);
});

test("`from` tells the user from a tool, and one tool from another", () => {
  const fromTool = ran("find", {}, FOUND);
  const outcomes = ["user", "tool:other", "tool:find"].map((from) => outcome(citing(from), fromTool));
  expect(outcomes).toEqual(["NOT_IN_SOURCE", "NOT_IN_SOURCE", "PASS"]);
  expect(outcome(citing("tool"), [user("AB-12")])).toBe("NOT_IN_SOURCE");
  expect(codes(judge(citing("user"), { tool: "act", output: ACT[1] }))).toEqual(["CONVERSATION_MISSING"]);
  expect(() => citing("assistant")).toThrow(/`from` takes/);
});

test("a list of messages that grows between two calls is read afresh", () => {
  const toolset = citing("user");
  const request = { tool: "act", output: ACT[1], messages: [user("Hi")] };
  expect(judge(toolset, request).decision).toBe("BLOCK");
  request.messages.push(user("AB-12"));
  expect(judge(toolset, request).decision).toBe("PASS");
});

test("a result as data is the latest for the id", () => {
  const toolset = toolsetWith({
    references: { quote: toolResult("find", z.object({ total: money() }), { id: "id", key: "order" }) },
    rules: (rule) => [rule.compare("as-quoted", "amount", "=", "refs.quote.total")],
  });
  const messages = [
    ...ran("find", { order: "AB-12" }, { total: 5 }),
    ...ran("find", {}, [
      { order: "AB-12", total: 7 },
      { order: "CD-34", total: 9 },
    ]),
    ...ran("find", { order: "EF-56" }, { error: "busy", total: 1 }),
  ];
  const pay = (id, amount) => outcome(toolset, messages, ["act", { id, amount }]);
  expect([pay("AB-12", 7), pay("AB-12", 5), pay("CD-34", 9), pay("EF-56", 9)]).toEqual([
    "PASS",
    "MISMATCH",
    "PASS",
    "REFERENCE_NOT_FOUND",
  ]);
});

test("a tool has run first only if it succeeded, for the same thing, in an earlier turn", () => {
  const toolset = toolsetWith({ rules: (rule) => [rule.ranFirst("looked", "find", { matching: { order: "id" } })] });
  const after = (order, result) => outcome(toolset, ran("find", { order }, result));
  expect([after("ab-12", FOUND), after("CD-34", FOUND), after("AB-12", "Error: down")]).toEqual([
    "PASS",
    "TOOL_NOT_RUN",
    "TOOL_NOT_RUN",
  ]);
  expect(codes(judge(toolset, { messages: [calling(["find", FOUND], ACT)] }))).toEqual(["TOOL_NOT_RUN"]);
});

test("a limit counts earlier calls and earlier siblings, but none that the gate stopped", () => {
  const limited = (more?) => toolsetWith({ rules: (rule) => [rule.callLimit("few", { max: 2, ...more })] });
  const decisions = (toolset, request) => judge(toolset, request).calls.map(({ decision }) => decision);
  const once = ran(...ACT, "Error: declined");
  expect(decisions(limited(), { messages: [...once, calling(ACT, ACT)] })).toEqual(["PASS", "BLOCK"]);
  const response = chat(null, "tool_calls", { tool_calls: ["a", "b"].map((id) => toolCall(id, ...ACT)) });
  expect(decisions(limited(), { messages: once, response })).toEqual(["PASS", "BLOCK"]);
  expect(decisions(limited({ exceptFailed: true }), { messages: once, response })).toEqual(["PASS", "PASS"]);
  const { feedback } = judge(limited(), { tool: "act", output: {} }).calls[0].retry;
  expect(decisions(limited(), { messages: ran(...ACT, feedback), response })).toEqual(["PASS", "PASS"]);
  // The call itself may stand in the conversation that comes with it.
  const own = { messages: [...once, calling(ACT)], tool: "act", output: ACT[1] };
  expect([decisions(limited(), { ...own, toolCallId: "call_0" }), decisions(limited(), own)]).toEqual([
    ["PASS"],
    ["PASS"],
  ]);
});

test("a confirmation holds for the same arguments in any spelling, and for no others", () => {
  const toolset = toolsetWith({ rules: (rule) => [rule.confirmed("agreed")] });
  const { confirmation } = judge(toolset, { tool: "act", output: { id: "A", amount: 5 } }).calls[0];
  const pay = (amount) =>
    outcome(toolset, [user("Yes, I confirm")], ["act", { amount, id: "A" }], { confirmed: [confirmation.token] });
  expect([confirmation.arguments, pay("5.00"), pay(5.01)]).toEqual([
    { id: "A", amount: "5.00" },
    "PASS",
    "NOT_CONFIRMED",
  ]);
});

test("the model gets a rule's own message, and never the record", () => {
  const context = z.strictObject({ cap: money() });
  const told = (message) => {
    const toolset = toolsetWith({
      context,
      rules: (rule) => [rule.compare("cap", "amount", "<=", "context.cap", { message })],
    });
    return judge(toolset, { tool: "act", output: { id: "A", amount: 900 }, context: { cap: 777 } }).calls[0].retry
      .feedback;
  };
  expect(told("That is past the limit.")).toContain("That is past the limit.");
  expect(told("That is past the limit.") + told(undefined)).not.toContain("777");
});

test("each tool gets the facts of the context that it asks for, and a fact that none does is refused", () => {
  const needing = (name) =>
    defineContract({ name, version: 1, schema: z.strictObject({}), context: z.strictObject({ [name]: z.string() }) });
  const toolset = defineToolset({ name: "agent", version: 1, tools: { a: needing("a"), b: needing("b") } });
  const messages = [calling(["a", {}], ["b", {}])];
  expect(judge(toolset, { messages, context: { a: "1", b: "2" } }).decision).toBe("PASS");
  expect(() => judge(toolset, { messages, context: { a: "1", b: "2", c: "3" } })).toThrow(/context does not fit/);
});

test("an action in a provider's own form is a call too", () => {
  const response = {
    object: "response",
    status: "completed",
    output: [{ type: "shell_call", call_id: "s", action: { commands: ["ls"] } }],
  };
  const decisions = [[], ["shell_call"]].map((unchecked) => judge(toolsetWith({}, unchecked), { response }).decision);
  expect(decisions).toEqual(["BLOCK", "PASS"]);
});

test.each([
  [{ messages: [user("Hi")] }, /last of `messages` is not the model's/],
  [{ messages: [{ role: "human", content: "Hi" }, calling(ACT)] }, /messages\/0: Expected a role/],
  [{ output: {} }, /name the `tool`/],
  [{ messages: [calling(ACT)], tool: "act" }, /`tool` goes with `output`/],
  [{ messages: [calling(...Array(129).fill(ACT))] }, /limit of 128 calls/],
])("a request that cannot be judged is refused: %#", (request, reason) => {
  expect(() => judge(toolsetWith({}), request)).toThrow(reason);
});

test("a toolset's mistakes stop it from loading, and its cases can be tabled", () => {
  expect(() => toolsetWith({}, ["act"])).toThrow(/also unchecked/);
  expect(() => toolsetWith({ tool: "other" })).toThrow(/contract of the tool "other"/);
  const table = { tool: "act", messages: [user("AB-12")], valid: [{ output: ACT[1], value: ACT[1] }] };
  expect(() => checkCases(citing("user"), table)).not.toThrow();
  expect(() => checkCases(citing("tool"), table)).toThrow(/NOT_IN_SOURCE/);
});

describe("references that follow references", () => {
  const nodes = defineSource({ kind: "node", schema: z.object({ id: z.string(), next: z.array(z.string()) }) });
  const chained = (references) =>
    defineContract({ name: "chain", version: 1, schema: z.strictObject({ id: z.string() }), references });
  const node = [
    { id: "a", next: ["b", "c"] },
    { id: "b", next: ["c"] },
    { id: "c", next: [] },
    { id: "broken", next: ["gone"] },
  ];

  test("are read in their order, and a missing link is reported once and kept from the model", () => {
    const contract = chained({
      third: reference(nodes, "refs.second[].next[]"),
      second: reference(nodes, "refs.first.next[]"),
      first: reference(nodes, "id"),
    });
    const from = (id) => judge(contract, { output: { id } }, { references: { node } });
    const rules = ["a", "none", "broken"].map((id) => from(id).findings.map(({ rule }) => rule));
    expect(rules).toEqual([[], ["refs.first"], ["refs.second"]]);
    const told = judge(contract, { output: { id: "broken" }, tool: "t", turn: "eachCall" }, { references: { node } })
      .retry.feedback;
    expect(told).toEqual(expect.not.stringContaining("gone"));
  });

  test("do not load in a circle, or from a field that is not there", () => {
    expect(() => chained({ a: reference(nodes, "refs.b.id"), b: reference(nodes, "refs.a.id") })).toThrow(
      /never in a circle/,
    );
    expect(() => chained({ a: reference(nodes, "id"), b: reference(nodes, "refs.a.nxt[]") })).toThrow(
      /no field "refs.a.nxt\[\]"/,
    );
  });
});

describe("results as tools really give them", () => {
  const ranFirst = toolsetWith({ rules: (rule) => [rule.ranFirst("found", "find")] });
  const withinTotal = toolsetWith({
    references: { order: toolResult("find", z.object({ total: money() }), { id: "id" }) },
    rules: (rule) => [rule.range("within", "amount", { max: "refs.order.total" })],
  });
  const refund = ["act", { id: "A", amount: 100 }];
  const paid = { id: "A", total: 100 };

  test.each([
    ...["Tool call execution denied.", "Verification failed", "401 Unauthorized", "HTTP 500 Internal Server Error"],
    ...["MCP error -32602: no", "An error occurred while running the tool.", "connect ECONNREFUSED", "Timeout"],
    ...["false", '{"statusCode":403}', '{"Error":"x"}', "{'success': False}"],
  ])("%s is a failure", (result) => {
    expect(outcome(ranFirst, ran("find", {}, result))).toBe("TOOL_NOT_RUN");
  });

  test.each(["Failed attempts: 0. Verified.", "Finished with no error", "Done", ""])("%j is none", (result) => {
    expect(outcome(ranFirst, ran("find", {}, result))).toBe("PASS");
  });

  test.each([
    [[paid, { id: "A", status: "failed", total: 0 }], "OUT_OF_RANGE"],
    [[paid, { found: false }], "REFERENCE_NOT_FOUND"],
    [[paid, []], "REFERENCE_NOT_FOUND"],
    [[{ ...paid, message: "Unable to log in" }], "PASS"],
    [[{ data: { page: 1, results: [paid, { id: "B", total: 1 }] } }], "PASS"],
  ])("the latest of %j decides", (results, expected) => {
    const messages = results.flatMap((result) => ran("find", { id: "A" }, result));
    expect(outcome(withinTotal, messages, refund)).toBe(expected);
  });

  test("results go in order to calls that share an id", () => {
    const asked = calling(["find", { id: "A" }], ["find", { id: "B" }]);
    for (const call of asked.tool_calls) call.id = "c";
    const results = [5, 900].map((total) => ({ role: "tool", tool_call_id: "c", content: json({ total }) }));
    expect(outcome(withinTotal, [asked, ...results], refund)).toBe("OUT_OF_RANGE");
  });

  test("a search that found nothing vouches for no id", () => {
    const messages = ran("find", { query: "AB-12" }, { query: "AB-12", results: [], page: 1 });
    expect(outcome(citing("tool"), messages)).toBe("NOT_IN_SOURCE");
  });

  test("a call is judged beside the provider's own, and so is a built-in one", () => {
    const content = [
      { type: "tool-call", toolCallId: "a", toolName: "drop", input: {} },
      { type: "tool-call", toolCallId: "b", toolName: "search", input: {}, providerExecuted: true },
      { type: "tool-result", toolCallId: "b", toolName: "search", output: { type: "text", value: "x" } },
      { type: "text", text: "Done" },
    ];
    for (const last of [
      { role: "assistant", content },
      { type: "shell_call", call_id: "s" },
    ]) {
      expect(codes(judge(ranFirst, { messages: [user("Go"), last] }))).toEqual(["UNKNOWN_TOOL"]);
    }
  });

  test.each([
    ["send 2k", 2000, "PASS"],
    ["send 2k", 2, "BLOCK"],
    ["send 5 grand", 5, "ESCALATE"],
    ["send 75 cents", 75, "ESCALATE"],
  ])("%j and the amount %d", (said, amount, decision) => {
    const toolset = toolsetWith({ rules: (rule) => [rule.numberInSource("said", "amount", { from: "user" })] });
    expect(judge(toolset, { messages: [user(said), calling(["act", { id: "A", amount }])] }).decision).toBe(decision);
  });
});
