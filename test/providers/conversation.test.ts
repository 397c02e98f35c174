import { expect, test } from "vitest";
import { sourceOf } from "../../src/providers/conversation.ts";

const user = (content) => ({ role: "user", content });
const EXAMPLE = [user("Example: Total 19.00"), { role: "assistant", content: "{}" }];

test.each([
  ["its text", [user([{ type: "text", text: "Total 5.00" }])], "Total 5.00"],
  ["nothing, if it is only an image", [user([{ type: "image_url", image_url: { url: "data:," } }])], undefined],
  ["not a tool's result", [user("Total 5.00"), user([{ type: "tool_result", content: "7.00" }])], "Total 5.00"],
])("the source is the last user message: %s", (_, messages, source) => {
  expect(sourceOf([...EXAMPLE, ...messages])).toBe(source);
});
