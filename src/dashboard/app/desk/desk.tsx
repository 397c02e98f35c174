import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Finding } from "../../../engine/verdict/verdict.ts";
import type { ReviewForm } from "../../../server/reviews/form.ts";
import type { Review } from "../../../server/reviews/present.ts";
import { distinctBy } from "../../../values/collections.ts";
import { fromPointer, type Step, toPointer } from "../../../values/pointer.ts";
import { type FormState, fieldId } from "../form/form-state.ts";
import { ValueForm } from "../form/value-form.tsx";
import { Card } from "../kit/parts.tsx";
import { hasSource, marksFor } from "../source/source-view.tsx";
import { Background } from "./background.tsx";
import { Decision } from "./decision.tsx";
import { DocumentPane } from "./document-pane.tsx";
import { Doubts } from "./doubts.tsx";
import { EarlierClaims } from "./earlier-claims.tsx";
import { choicesFor } from "./picking.ts";
import { Notes } from "./sentence.tsx";
import { useCheck } from "./use-check.ts";
import { useEditing } from "./use-editing.ts";
import { openReadings, WhichReading } from "./which-reading.tsx";

const FORM_NAME = "review";

/** Goes to a field, or to the first one inside a row or a list. */
function focusField(path: string, options?: FocusOptions): void {
  const id = fieldId(FORM_NAME, path);
  const field = document.getElementById(id) ?? document.querySelector<HTMLElement>(`[id^="${id}%2F"]`);
  field?.focus(options);
}

/** All that approving the model's own output would waive or must settle. */
function doubtsIn({ escalation, waives }: Review): Finding[] {
  const escalating = escalation.findings.filter(({ severity }) => severity === "escalate");
  return distinctBy([...escalating, ...waives], ({ rule, code, path }) => `${rule} ${code} ${path}`);
}

export function Desk({
  review,
  form,
  onDecided,
}: {
  review: Review;
  form: ReviewForm;
  onDecided(review: Review): Promise<void>;
}): JSX.Element {
  const { id, request = {}, escalation } = review;
  const isPending = review.status === "pending";
  const editing = useEditing(review, form);
  const check = useCheck(`/v1/reviews/${id}`, editing.correction, isPending);
  const [active, setActive] = useState<Step[]>();
  const [isPicking, setPicking] = useState(false);
  const doubts = doubtsIn(review);
  const activePath = active && toPointer(active);

  const ofLedger = doubts.filter(({ balance }) => balance && editing.correction === undefined);
  const findings = check.latest ? [...check.latest.findings, ...ofLedger] : escalation.findings;
  const byPath = Map.groupBy(findings, ({ path }) => path);
  // The rules know best where a value stands. What they did not reach is found by its text.
  const evidence = check.current?.evidence ?? (editing.correction === undefined ? escalation.evidence : []);
  const placed = distinctBy(
    [...editing.locator.placesIn(editing.typed, editing.picked), ...evidence],
    ({ path }) => path,
  );
  const marks = marksFor(
    placed.filter(({ path }) => !editing.locator.isQuote(fromPointer(path))),
    findings,
  );

  function point(path: string): void {
    setPicking(false);
    focusField(path);
  }

  function pickButton(steps: Step[]): JSX.Element | false {
    const shape = editing.shape.at(steps);
    const isPrinted = !shape.choices && shape.keyword("format") !== "currency" && !editing.locator.isQuote(steps);
    const canPick = isPending && form.printed.length > 0 && isPrinted;
    return (
      canPick &&
      toPointer(steps) === activePath && (
        <button type="button" class="small" aria-pressed={isPicking} onClick={() => setPicking(!isPicking)}>
          Pick<span class="unseen"> in the document</span>
        </button>
      )
    );
  }

  const state: FormState = {
    name: FORM_NAME,
    isReadOnly: !isPending,
    onChange: editing.set,
    onFocus(steps) {
      setActive(steps);
      setPicking(false);
    },
    classOf(path) {
      const isDisputed = byPath.get(path)?.some(({ severity }) => severity !== "warn");
      return [isDisputed && "disputed", editing.changes.some((change) => change.path === path) && "changed"]
        .filter(Boolean)
        .join(" ");
    },
    notesAt: (path) =>
      openReadings(editing, path).length > 0 ? (
        <WhichReading editing={editing} path={path} />
      ) : (
        <Notes findings={byPath.get(path) ?? []} />
      ),
    toolsFor: pickButton,
    isLong: (steps) => editing.locator.isQuote(steps),
  };

  useEffect(() => {
    // On a narrow screen the field is far below the doubt, which must be read first.
    const preventScroll = matchMedia("(max-width: 1000px)").matches;
    focusField(doubts.find(({ path }) => path)?.path ?? "", { preventScroll });
  }, []);

  const choices =
    isPicking && active ? choicesFor(editing, form.printed, active, () => point(toPointer(active))) : undefined;
  return (
    <>
      <Doubts findings={doubts} onPoint={point} />
      <div class="desk">
        <div class="stack">
          <EarlierClaims findings={[...doubts, ...(review.verdict?.findings ?? [])]} output={editing.typed} />
          {hasSource(request) && (
            <DocumentPane request={request} marks={marks} active={activePath} choices={choices} onPoint={point} />
          )}
          <Background review={review} />
        </div>
        <div class="stack">
          <Card title={escalation.tool ? `Arguments of ${escalation.tool}` : "Values"}>
            <div class="form">
              <Notes findings={byPath.get("") ?? []} />
              <ValueForm form={state} shape={editing.shape} steps={[]} value={editing.typed} isRequired />
            </div>
            <Decision review={review} editing={editing} check={check} onDecided={onDecided} />
          </Card>
        </div>
      </div>
    </>
  );
}
