import { followUpTo } from "../../engine/answer/reask.ts";
import type { Attempted, Step } from "../../engine/turn/step.ts";
import { messagesOf, withoutMedia } from "../../providers/conversation.ts";
import { type Body, objectsIn, textOf } from "../../providers/provider.ts";
import { canonicalJson, getKey, stringifyJson } from "../../values/json.ts";
import { parseJsonOrThrow } from "../../values/parse-json.ts";
import { DAY } from "../../values/time.ts";
import type { Access } from "../platform/env.ts";
import { keepNote, recallNote } from "../retries/retry-calls.ts";
import type { ProxiedApi } from "./api.ts";

/** What the gate keeps of a conversation that the provider stores, under the id by which the caller goes on with it. */
interface Kept {
  /** As the caller saw it, for rules to read. */
  history: Body[];
  /** The latest stored response that is as the caller saw it. */
  base: string | undefined;
  /** What the provider lacks after that. */
  owed: Body[];
  /** How a `conversation` stood before its latest request, for a retry of that request. */
  before?: { requestId: string; length: number; owed: Body[] };
}

function asBefore(kept: Kept, requestId: string): Kept {
  const { before, history } = kept;
  return before?.requestId === requestId
    ? { ...kept, history: history.slice(0, before.length), owed: before.owed }
    : kept;
}

const noteName = (id: string): string => `thread ${id}`;

/** The conversation of one request: what rules read, and what goes upstream for each attempt. */
export class Thread {
  /** Those that the caller sent, after those that it only referred to. */
  readonly messages: Body[];
  readonly #key: string;
  readonly #request: Body;
  readonly #input: Body[];
  readonly #conversationId: string | undefined;
  readonly #isStored: boolean;
  readonly #before: Kept["before"];

  /** `requestId` is shared by a request and its retries. */
  static async of(access: Access, api: ProxiedApi, request: Body, requestId: string): Promise<Thread> {
    const id = api.hasThreads ? (conversationIdOf(request) ?? textOf(request.previous_response_id)) : undefined;
    const text = id === undefined ? undefined : await recallNote(access, noteName(id));
    const kept = text === undefined ? undefined : asBefore(parseJsonOrThrow(text) as unknown as Kept, requestId);
    return new Thread(api, request, kept, requestId);
  }

  constructor(api: ProxiedApi, request: Body, kept: Kept | undefined, requestId: string) {
    this.#before = { requestId, length: kept?.history.length ?? 0, owed: kept?.owed ?? [] };
    const sent = messagesOf(request[api.conversation]);
    this.#key = api.conversation;
    this.#conversationId = api.hasThreads ? conversationIdOf(request) : undefined;
    this.#isStored = Boolean(api.hasThreads) && (request.store !== false || this.#conversationId !== undefined);
    this.messages = [...(kept?.history ?? []), ...sent];
    this.#input = [...(kept?.owed ?? []), ...sent];
    this.#request = kept ? { ...request, [this.#key]: this.#input, previous_response_id: kept.base } : request;
  }

  /** `stopped` is the attempt before, and `followUp` its answer with what was wrong. */
  requestFor(followUp: Body[], stopped: Attempted | undefined): Body {
    if (!stopped) return this.#request;
    const input = this.#conversationId ? onlyNew(followUp, stopped.answer) : [...this.#input, ...followUp];
    return { ...this.#request, [this.#key]: input };
  }

  /** `reply` is what the caller gets, if anything. */
  async keep(
    access: Access,
    step: Pick<Step, "attempts" | "last">,
    reply: Body | undefined,
    keepsHistory: boolean,
    subject: string | undefined,
  ): Promise<void> {
    if (!this.#isStored) return;
    const output = objectsIn(reply?.output);
    const history = keepsHistory ? withoutMedia([...this.messages, ...output]) : [];
    const note = (id: string, kept: Kept): Promise<string> =>
      keepNote(access, { name: noteName(id), text: stringifyJson(kept), keepMs: DAY, replaces: true, subject });

    const { answer, verdict } = step.last;
    if (this.#conversationId) {
      // The provider has stored the calls that were stopped, and will want a result for each.
      const owed = reply || !verdict?.calls ? [] : onlyNew(followUpTo(answer, verdict), answer);
      await note(this.#conversationId, { history, base: undefined, owed, before: this.#before });
      return;
    }
    const isChanged = step.attempts.length > 1 || canonicalJson(output) !== canonicalJson(answer.output);
    if (!reply || !(isChanged || keepsHistory)) return;
    const kept = isChanged
      ? { history, base: textOf(this.#request.previous_response_id), owed: [...this.#input, ...output] }
      : { history, base: textOf(answer.id), owed: [] };
    // A stream opens with the id of the first attempt that says something.
    const ids = new Set(step.attempts.flatMap((attempt) => textOf(attempt.answer.id) ?? []));
    await Promise.all([...ids].map((id) => note(id, kept)));
  }
}

function conversationIdOf({ conversation }: Body): string | undefined {
  return textOf(conversation) ?? textOf(getKey(conversation, "id"));
}

/** A follow-up starts with the items of the answer, which a stored conversation has already. */
const onlyNew = (followUp: Body[], answer: Body): Body[] => followUp.slice(objectsIn(answer.output).length);
