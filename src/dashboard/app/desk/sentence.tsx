import type { JSX } from "preact";
import type { Finding } from "../../../engine/verdict/verdict.ts";
import { TWO_READINGS } from "../../../grounding/grounding.ts";
import { textOf } from "../kit/words.ts";

/** A finding without its code, as a person would say it. */
export function sentenceOf({ code, message, expected, place }: Finding): string {
  if (code === "POSSIBLE_DUPLICATE") return "Something very like this was accepted before.";
  if (code === "DUPLICATE") return "This was accepted before.";
  if (message === TWO_READINGS) return "The document can be read in two ways.";
  const wanted = textOf(expected);
  if (place && wanted !== "[private]") return `${message} See “${wanted}”.`;
  const addsNothing =
    wanted === "" || wanted === "[private]" || message.includes(wanted) || wanted.startsWith("a value from");
  return addsNothing ? message : `${message} Expected: ${wanted}.`;
}

export function Notes({ findings }: { findings: Finding[] }): JSX.Element[] {
  return findings.map((finding) => (
    <p key={finding.rule + finding.code} class={`note ${finding.severity}`} title={`${finding.rule}: ${finding.code}`}>
      {sentenceOf(finding)}
    </p>
  ));
}
