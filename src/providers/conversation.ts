import { type Body, objectsIn, textOf } from "./provider.ts";

export function messagesOf(conversation: unknown): Body[] {
  return typeof conversation === "string" ? [{ role: "user", content: conversation }] : objectsIn(conversation);
}

/** The text of the last user message. Earlier ones may be examples, whose values must not count as evidence. */
export function sourceOf(conversation: unknown): string | undefined {
  const lastMessage = messagesOf(conversation).findLast((message) => message.role === "user" && !isToolResult(message));
  const content = lastMessage?.content;
  if (typeof content === "string") return textOf(content);
  const texts = objectsIn(content).flatMap((part) => textOf(part.text) ?? []);
  return textOf(texts.join("\n"));
}

/** Anthropic sends a tool's result as a user message. */
function isToolResult({ content }: Body): boolean {
  const parts = objectsIn(content);
  return parts.length > 0 && parts.every(({ type }) => type === "tool_result");
}
