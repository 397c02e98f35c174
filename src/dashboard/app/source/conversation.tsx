import type { JSX } from "preact";
import { type Part, partsOf } from "../../../providers/message-parts.ts";
import type { Body } from "../../../providers/provider.ts";
import { textOf } from "../kit/words.ts";
import { apart, type Mark, MarkedText } from "./marks.tsx";

const SPEAKERS = { user: "User", system: "System", model: "Agent" };

function headingOf(part: Part): string {
  if (part.kind === "text") return SPEAKERS[part.speaker];
  return part.kind === "call" ? `Agent calls ${part.name}` : `Result of ${part.name ?? "a tool"}`;
}

export function Conversation({ messages, marks }: { messages: Body[]; marks: Mark[] }): JSX.Element {
  const byMessage = Map.groupBy(marks, ({ message }) => message);
  return (
    <ol class="conversation">
      {messages.flatMap((message, index) => {
        const parts = partsOf(message);
        // A mark does not say in which of a message's several texts it stands.
        const isPlain = parts.filter(({ kind }) => kind !== "call").length === 1;
        const own = apart((isPlain && byMessage.get(index)) || []);
        return parts.map((part, place) => (
          <li key={`${index} ${place}`} class={part.kind === "text" ? `said-by-${part.speaker}` : "of-tool"}>
            <small>{headingOf(part)}</small>
            <p>{part.kind === "call" ? textOf(part.input) : <MarkedText text={part.text} marks={own} />}</p>
          </li>
        ));
      })}
    </ol>
  );
}
