import type { Body } from "../../providers/provider.ts";
import { hashParts, sha256 } from "../../values/hash.ts";
import { stringifyJson } from "../../values/json.ts";
import { DAY, HOUR } from "../../values/time.ts";
import { idempotencyKeyOf } from "../http/headers.ts";
import type { Call } from "../http/route.ts";
import type { Note } from "../retries/retries.ts";
import { keepNote, keyReused, recallNote } from "../retries/retry-calls.ts";

/**
 * One request and its retries. They share the model's replies and the keys that those are judged under,
 * so a retry gets the same verdicts and claims, as they stand by then.
 */
export interface Replay {
  id: string;
  /** The reply that this attempt got before, or else a new one. */
  replyFor(attempt: number, generate: () => Promise<string>): Promise<string>;
  keyFor(attempt: number): string;
  /** The stored name of that reply, if it is kept. */
  noteFor?(attempt: number): string;
}

/** Longer than OpenAI's and Anthropic's SDKs go on retrying. */
const SDK_RETRIES_MS = HOUR;
const AMBIGUOUS = "ambiguous";

function fingerprintOf({ c, caller }: Call, request: Body): string {
  const headers = ["authorization", "x-api-key", "api-key", "assay-context", "assay-confirmed"];
  return hashParts(caller.name, c.req.path, ...headers.map((name) => c.req.header(name) ?? ""), stringifyJson(request));
}

async function byKey(call: Call, request: Body, key: string, ownId: string): Promise<string> {
  const fingerprint = fingerprintOf(call, request);
  const noted = await keepNote(call.access, { name: `key ${key}`, text: `${fingerprint} ${ownId}`, keepMs: DAY });
  const [firstFingerprint, id = ownId] = noted.split(" ");
  if (firstFingerprint !== fingerprint) throw keyReused();
  return id;
}

/** Those SDKs send no key, but count their retries. If two requests were alike, nothing says whose retry this is. */
async function byRetryCount(call: Call, request: Body, isRetry: boolean, ownId: string): Promise<string> {
  const note = { name: `request ${fingerprintOf(call, request)}`, keepMs: SDK_RETRIES_MS };
  const id = await keepNote(call.access, { ...note, text: ownId });
  if (id === AMBIGUOUS) return ownId;
  if (isRetry || id === ownId) return id;
  await keepNote(call.access, { ...note, text: AMBIGUOUS, replaces: true });
  return ownId;
}

/** Without a key, only a reply that may carry a claim or an approval is kept. */
export async function replayOf(
  call: Call,
  request: Body,
  isStateful: boolean,
  subject: string | undefined,
): Promise<Replay> {
  const ownId = crypto.randomUUID();
  const key = call.c.req.header("idempotency-key");
  const retries = call.c.req.header("x-stainless-retry-count");
  if (key !== undefined)
    return shared(call, await byKey(call, request, idempotencyKeyOf(key), ownId), ownId, { keepMs: DAY, subject });
  if (retries === undefined || !isStateful) {
    return { id: ownId, replyFor: (_attempt, generate) => generate(), keyFor: (attempt) => `${ownId}/${attempt}` };
  }
  return shared(call, await byRetryCount(call, request, retries !== "0", ownId), ownId, {
    keepMs: SDK_RETRIES_MS,
    subject,
  });
}

function shared({ access }: Call, id: string, ownId: string, keeping: Pick<Note, "keepMs" | "subject">): Replay {
  const nameFor = (attempt: number): string => `reply ${id}/${attempt}`;
  return {
    id,
    async replyFor(attempt, generate) {
      const name = nameFor(attempt);
      const earlier = id === ownId ? undefined : await recallNote(access, name);
      return earlier ?? keepNote(access, { name, text: await generate(), ...keeping });
    },
    keyFor: (attempt) => `${id}/${attempt}`,
    noteFor: (attempt) => sha256(nameFor(attempt)),
  };
}
