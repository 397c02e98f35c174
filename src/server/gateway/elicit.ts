import { elicitationFor, isAgreement } from "../../engine/turn/mcp.ts";
import type { Verdict } from "../../engine/verdict/verdict.ts";
import type { Body } from "../../providers/provider.ts";
import { MINUTE, SECOND } from "../../values/time.ts";
import type { Access } from "../platform/env.ts";
import { keepNote, recallNote } from "../retries/retry-calls.ts";

// Before 2026, a client is asked on the call's open stream and answers in another request, which any isolate may get.

const POLL_MS = SECOND / 2;
const PATIENCE_MS = 5 * MINUTE;

export async function elicit(
  access: Access,
  verdict: Verdict,
  emit: (message: Body) => void,
  gone: AbortSignal,
): Promise<boolean> {
  const [name, request] = elicitationFor(verdict);
  const id = `${name}-${crypto.randomUUID()}`;
  emit({ jsonrpc: "2.0", id, ...request });
  for (let waitedMs = 0; waitedMs < PATIENCE_MS && !gone.aborted; waitedMs += POLL_MS) {
    await scheduler.wait(POLL_MS);
    const answer = await recallNote(access, id);
    if (answer !== undefined) return answer === "true" && !gone.aborted;
  }
  return false;
}

export async function noteAnswer(access: Access, { id, result }: Body): Promise<void> {
  await keepNote(access, { name: String(id), text: String(isAgreement(result)), keepMs: PATIENCE_MS });
}
