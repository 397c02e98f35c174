import { getKey, isObject } from "../values/json.ts";
import { partsOf, speakerOf } from "./message-parts.ts";
import { type Body, objectAt, objectsIn, textOf } from "./provider.ts";

export function messagesOf(conversation: unknown): Body[] {
  return typeof conversation === "string" ? [{ role: "user", content: conversation }] : objectsIn(conversation);
}

/** The text of the last user message. Earlier ones may be examples, whose values must not count as evidence. */
export function sourceOf(conversation: unknown): string | undefined {
  const isUsers = (message: Body): boolean => speakerOf(message) === "user" && !holdsOnlyResults(message);
  const lastMessage = messagesOf(conversation).findLast(isUsers);
  return lastMessage && partsOf(lastMessage).find((part) => part.kind === "text")?.text;
}

/** Several providers send a tool's result as a user message. */
function holdsOnlyResults(message: Body): boolean {
  const parts = partsOf(message);
  return parts.length > 0 && parts.every(({ kind }) => kind === "result");
}

/** Whether the model's next turn answers a tool, and not the user. */
export function endsWithResult(messages: Body[]): boolean {
  return partsOf(messages.at(-1) ?? {}).some(({ kind }) => kind === "result");
}

const UNREAD_TYPES = /image|file|audio|video|media|reasoning|thinking/;

function isUnread(block: unknown): boolean {
  const isBinaryDocument = objectAt(block, "source").type === "base64";
  return isBinaryDocument || UNREAD_TYPES.test(textOf(getKey(block, "type")) ?? "");
}

/** The same messages without the blocks that no rule reads, which may be far larger than the rest. */
export function withoutMedia(messages: readonly object[]): Body[] {
  const readable = (blocks: unknown): unknown =>
    Array.isArray(blocks) ? blocks.filter((block) => !isUnread(block)) : blocks;
  const inBlock = (block: unknown): unknown => {
    if (!isObject(block)) return block;
    const isSdkContent = objectAt(block, "output").type === "content";
    if (isSdkContent) return { ...block, output: { type: "content", value: readable(getKey(block.output, "value")) } };
    return block.type === "tool_result" ? { ...block, content: readable(block.content) } : block;
  };
  return objectsIn(messages).map((message) =>
    Array.isArray(message.content)
      ? { ...message, content: (readable(message.content) as unknown[]).map(inBlock) }
      : message,
  );
}
