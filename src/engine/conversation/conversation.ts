import type { PastCall } from "../../contract/rule.ts";
import { type Part, partsOf, type ResultPart, speakerOf } from "../../providers/message-parts.ts";
import type { Body, Choice, ToolCall } from "../../providers/provider.ts";
import { frozenCopy, isAbsent } from "../../values/json.ts";
import { parseJson } from "../../values/parse-json.ts";
import { isErrorResult, wasStopped } from "./errors.ts";

/** Text that someone other than the model put into the conversation. */
export interface Passage {
  speaker: "user" | "system" | "tool";
  /** Its message's place in `messages`. */
  message: number;
  text: string;
  /** For a tool's result. */
  call?: PastCall;
}

export interface Conversation {
  passages: Passage[];
  /** Oldest first. */
  calls: PastCall[];
  /** The model's messages at the end, if there are any. Their calls are the last of `calls`. */
  answer: Choice | undefined;
}

type Writable<Type> = { -readonly [Key in keyof Type]: Type[Key] };

const parsed = (value: unknown): unknown =>
  frozenCopy(typeof value === "string" ? (parseJson(value, () => {}) ?? value) : value);

export function pendingCall({ id, name, input }: ToolCall): Writable<PastCall> {
  const hasNoArguments = isAbsent(input) || input === "";
  return { id, tool: name, arguments: parsed(hasNoArguments ? {} : input), state: "pending", result: undefined };
}

/** The calls that have no result yet, by id and by tool. Models use an id again in a later turn. */
class WaitingCalls {
  readonly #byId = new Map<string, Writable<PastCall>[]>();
  /** Of the latest turn. Like those by id, each list has the last call first. */
  #byTool = new Map<string | undefined, Writable<PastCall>[]>();

  startTurn(calls: Writable<PastCall>[]): void {
    const lastFirst = calls.toReversed();
    for (const [id, namesakes] of Map.groupBy(lastFirst, ({ id }) => id))
      if (id !== undefined) this.#byId.set(id, namesakes);
    this.#byTool = Map.groupBy(lastFirst, ({ tool }) => tool).set(undefined, lastFirst);
  }

  take({ id, name }: ResultPart): Writable<PastCall> | undefined {
    const named = id === undefined ? undefined : this.#byId.get(id);
    const isOnlyById = id !== undefined && name === undefined;
    const queue = named ?? (isOnlyById ? undefined : this.#byTool.get(name)) ?? [];
    // A call that waited for approval is answered a second time.
    if (named?.length === 1) return named[0];
    while (queue.length > 0 && queue.at(-1)?.state !== "pending") queue.pop();
    return queue.pop();
  }
}

function answered(call: Writable<PastCall>, { text, isFlagged }: ResultPart): PastCall {
  call.result = parsed(text);
  if (wasStopped(text)) call.state = "stopped";
  else call.state = isFlagged || isErrorResult(call.result) ? "failed" : "succeeded";
  return call;
}

function read(messages: readonly Body[]): Conversation {
  const passages: Passage[] = [];
  const calls: PastCall[] = [];
  const waiting = new WaitingCalls();
  /** What the model has said since anyone else spoke. */
  let turn: Part[] | undefined;
  let turnCalls: Writable<PastCall>[] = [];

  function endTurn(): void {
    if (turnCalls.length > 0) waiting.startTurn(turnCalls);
    turn = undefined;
    turnCalls = [];
  }

  for (const [message, body] of messages.entries()) {
    const speaker = speakerOf(body);
    if (speaker === "model") turn ??= [];
    else if (speaker) endTurn();
    for (const part of partsOf(body)) {
      if (part.kind === "result") {
        endTurn();
        // With a conversation cut short, a result's call may be gone.
        const call = waiting.take(part) ?? pendingCall({ ...part, input: undefined });
        passages.push({ speaker: "tool", message, text: part.text, call: answered(call, part) });
      } else if (part.kind === "text" && part.speaker !== "model") {
        passages.push({ speaker: part.speaker, message, text: part.text });
      } else {
        turn ??= [];
        turn.push(part);
        if (part.kind !== "call") continue;
        const call = pendingCall(part);
        turnCalls.push(call);
        calls.push(call);
      }
    }
  }
  return { passages, calls, answer: turn && asChoice(turn) };
}

function asChoice(turn: Part[]): Choice {
  return {
    ending: { state: "unknown", advice: "no" },
    content: turn.findLast((part) => part.kind === "text")?.text,
    toolCalls: turn.filter((part) => part.kind === "call"),
  };
}

const conversations = new WeakMap<readonly Body[], Conversation>();

/** The calls of a turn share their request's list of messages, so it is read once for them all. */
export function conversationOf(messages: readonly Body[]): Conversation {
  return conversations.getOrInsertComputed(messages, () => read(messages));
}
