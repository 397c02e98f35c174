import { type Body, objectsIn, textOf } from "./provider.ts";

export function messagesOf(conversation: unknown): Body[] {
  return typeof conversation === "string" ? [{ role: "user", content: conversation }] : objectsIn(conversation);
}

/** The text of the last user message. Earlier ones may be examples, whose values must not count as evidence. */
export function sourceOf(conversation: unknown): string | undefined {
  const textIn = ({ content }: Body): string =>
    textOf(content) ??
    objectsIn(content)
      .flatMap((part) => textOf(part.text) ?? [])
      .join("\n");
  return messagesOf(conversation)
    .filter(({ role }) => role === "user")
    .map(textIn)
    .findLast(Boolean);
}
