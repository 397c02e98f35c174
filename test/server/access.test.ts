import { expect, test } from "vitest";
import { example } from "../support/cases.ts";
import { KEYS, startGate, useGate } from "../support/gate.ts";
import { codes } from "../support/verdicts.ts";

const gate = useGate(() => ({
  keys: { ...KEYS, old: { ...KEYS.caller, expires: "2001-01-01" }, rotated: { ...KEYS.caller, expires: "2999-01-01" } },
}));

/** Every route, from the API's own description, so that a new one cannot be left out. */
async function routes() {
  const { paths } = await gate.get("/openapi.json", { key: null });
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method: method.toUpperCase(), ...operation })),
  );
  return operations.filter(({ path }) => !path.includes("@"));
}

const callAs = (key, { method, path, security }, body = {}) =>
  gate.call(
    method,
    path.replace(/\{name\}/, "payout").replace(/\{\w+\}/g, "x"),
    method === "GET" ? undefined : body,
    security[0].proxyKey ? { key: null, headers: key ? { "assay-key": key } : {} } : { key },
  );

test("every route refuses a missing, wrong or expired key", async () => {
  for (const route of await routes())
    for (const key of [null, "wrong", "old"]) expect((await callAs(key, route)).status, route.path).toBe(401);
  expect((await gate.call("GET", "/health", undefined, { key: null })).status).toBe(200);
  expect((await gate.call("GET", "/v1/contracts", undefined, { key: "rotated" })).status).toBe(200);
});

const FOR_ADMINS = "erase setParameter listDeliveries resendDelivery listDeadLetters replayDeadLetters flushEvents";

test.each([
  [
    "caller",
    "putReferences deleteReference listReviews approveReview rejectReview correctReview getSamples listOverrides addOverride endOverride listVerdicts exportVerdicts listParameters previewParameter checkReview getReviewForm",
  ],
  [
    "reviewer",
    "validate putReferences deleteReference completeClaim releaseClaim addOverride endOverride proxyChatCompletions proxyAzureChatCompletions proxyResponses proxyAnthropicMessages postMcp listenMcp endMcp",
  ],
])("a %s is refused exactly these routes", async (key, refused) => {
  const forbidden = [];
  for (const route of await routes())
    if ((await callAs(key, route, { output: "{}" })).status === 403) forbidden.push(route.operationId);
  expect(forbidden.sort()).toEqual(`${refused} ${FOR_ADMINS}`.split(" ").sort());
});

test("no route shows or changes another tenant's data", async () => {
  const { id: walletId, pay } = await gate.wallet(1_000);
  const meta = { model: "acme-model" };
  const [request, headers] = [{ ...pay(10), meta }, { "idempotency-key": "shared" }];
  const accepted = await gate.validate("payout", request, { headers });
  const { review } = await gate.validate("payout", { ...pay(600), meta });
  await gate.validate("reimbursement", { ...example("reimbursement"), meta });
  const override = (
    await gate.call("POST", "/v1/contracts/payout/overrides", {
      rule: "small",
      action: "shadow",
      reason: "acme-reason",
      expires: new Date(Date.now() + 1e6).toISOString(),
    })
  ).body;
  await expect
    .poll(
      async () =>
        (await gate.get("/v1/contracts/reimbursement/stats?model=acme-model")).total *
        (await gate.get("/v1/contracts/payout/stats?model=acme-model")).total,
    )
    .toBe(2);

  const as = { key: "stranger" };
  const notFound = (method, path, body?) => async () =>
    expect((await gate.call(method, path, body, as)).status).toBe(404);
  const empty = (path, shape) => async () => expect(await gate.get(path, as)).toMatchObject(shape);
  const [claim, decision, payout] = [
    `/v1/claims/${accepted.claim.key}`,
    { reason: "mine now", output: {} },
    "/v1/contracts/payout",
  ];
  const checks = {
    getStats: empty(`${payout}/stats`, { total: 0 }),
    getDrift: empty("/v1/contracts/reimbursement/drift", { fields: [] }),
    getSamples: empty(`${payout}/samples`, { samples: [] }),
    getMetrics: async () => expect(await gate.get("/v1/metrics", as)).toBe(""),
    listReviews: empty("/v1/reviews", { reviews: [] }),
    listOverrides: empty(`${payout}/overrides`, { overrides: [] }),
    listContracts: empty("/v1/contracts", { caller: { tenant: "globex" } }),
    listClaims: empty("/v1/claims", { claims: [] }),
    listHolds: empty("/v1/holds", { holds: [] }),
    listVerdicts: empty("/v1/verdicts", { verdicts: [] }),
    exportVerdicts: async () => expect(await gate.get("/v1/verdicts/export", as)).toBe(""),
    getVerdict: notFound("GET", `/v1/verdicts/${accepted.id}`),
    async erase() {
      await gate.call("POST", "/v1/erasures", { verdictId: accepted.id }, as);
      expect((await gate.get(`/v1/verdicts/${accepted.id}`)).verdict).toEqual(accepted);
    },
    getClaim: notFound("GET", claim),
    completeClaim: notFound("POST", `${claim}/complete`, { verdictId: accepted.id }),
    releaseClaim: notFound("POST", `${claim}/release`, { verdictId: accepted.id }),
    getReview: notFound("GET", `/v1/reviews/${review.id}`),
    checkReview: notFound("POST", `/v1/reviews/${review.id}/check`, {}),
    getReviewForm: notFound("GET", `/v1/reviews/${review.id}/form`),
    approveReview: notFound("POST", `/v1/reviews/${review.id}/approve`, { reason: "mine now" }),
    rejectReview: notFound("POST", `/v1/reviews/${review.id}/reject`, { reason: "mine now" }),
    correctReview: notFound("POST", `/v1/reviews/${review.id}/correct`, decision),
    endOverride: notFound("DELETE", `${payout}/overrides/${override.id}`),
    // Neither the record, the cached policy nor the idempotency key is theirs.
    validate: async () =>
      expect(codes(await gate.validate("payout", request, { ...as, headers }))).toEqual(["REFERENCE_NOT_FOUND"]),
    validateBatch: async () =>
      expect(codes((await gate.batch("reimbursement", [example("reimbursement")], as))[0])).toEqual([
        "REFERENCE_NOT_FOUND",
      ]),
    deleteReference: () => gate.call("DELETE", `/v1/references/wallet/${walletId}`, undefined, as),
    async putReferences() {
      expect((await gate.put("wallet", [{ id: walletId, left: 1, tenant: "acme" }], as)).status).toBe(422);
      await gate.put("wallet", [{ id: walletId, left: 700 }], as);
      expect((await gate.validate("payout", request, as)).decision).toBe("PASS");
      expect((await gate.validate("payout", pay(600), as)).decision).toBe("ESCALATE");
    },
    addOverride: () =>
      gate.call(
        "POST",
        `${payout}/overrides`,
        { rule: "small", action: "enforce", reason: "theirs", expires: override.expires },
        as,
      ),
  };
  // These hold no tenant's data of their own: the proxy and the gateway store only in the tenant's objects.
  const proxies = ["ChatCompletions", "AzureChatCompletions", "Responses", "AnthropicMessages"].map(
    (api) => `proxy${api}`,
  );
  const testedElsewhere =
    "listParameters setParameter previewParameter listDeliveries resendDelivery listDeadLetters replayDeadLetters".split(
      " ",
    );
  const stateless = [
    "flushEvents",
    "getExample",
    "readSource",
    "getContract",
    "getSchema",
    ...proxies,
    "postMcp",
    "listenMcp",
    "endMcp",
  ];
  expect([...Object.keys(checks), ...stateless, ...testedElsewhere].sort()).toEqual(
    (await routes()).map(({ operationId }) => operationId).sort(),
  );
  for (const check of Object.values(checks)) await check();

  expect(await gate.get(claim)).toMatchObject({ status: "open" });
  expect((await gate.validate("payout", pay(990))).decision).toBe("PASS");
});

test.each([
  ["no keys", { keys: undefined }, 401],
  ["a broken list", { keys: undefined, vars: { ASSAY_KEYS: "admin" } }, 401],
  [
    "a tenant in two regions",
    { keys: { admin: { ...KEYS.admin, region: "eu" }, caller: { ...KEYS.caller, region: "us" } } },
    401,
  ],
  ["another region's key", { keys: { admin: { ...KEYS.admin, region: "us" } }, vars: { ASSAY_REGION: "eu" } }, 403],
  ["a key of no region", { vars: { ASSAY_REGION: "eu" } }, 403],
  ["its own region's key", { keys: { admin: { ...KEYS.admin, region: "eu" } }, vars: { ASSAY_REGION: "eu" } }, 200],
  ["a jurisdiction that cannot be had", { vars: { ASSAY_JURISDICTION: "eu" } }, 503],
])("a gate with %s answers %3$i", async (_, options, status) => {
  const other = await startGate(options);
  const answer = await other.call("GET", "/v1/reviews").finally(other.stop);
  expect(answer.status).toBe(status);
});
