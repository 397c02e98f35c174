import type { JSX } from "preact";
import type { Finding } from "../../../engine/verdict/verdict.ts";
import { labelOf, textOf } from "../kit/words.ts";
import { sentenceOf } from "./sentence.tsx";

export function Doubts({ findings, onPoint }: { findings: Finding[]; onPoint(path: string): void }): JSX.Element {
  return (
    <section class="doubts escalate" aria-label="Why it waits">
      {findings.map((finding) => (
        <p key={finding.rule + finding.code + finding.path}>
          {finding.path && (
            <button type="button" class="link" onClick={() => onPoint(finding.path)}>
              {labelOf(finding.path)} {textOf(finding.actual)}:
            </button>
          )}{" "}
          {sentenceOf(finding)} <small>Rule {finding.rule}</small>
        </p>
      ))}
    </section>
  );
}
