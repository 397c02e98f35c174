import type { PositionedText } from "./positioned-text.ts";

/** The text that evidence gives offsets into. */
export const textOfSource = (source: string | PositionedText): string =>
  typeof source === "string" ? source : source.spans.map(({ text }) => text).join("\n");
