import { useMemo } from "preact/hooks";
import { Shape } from "../../../schema/shape.ts";
import type { ReviewForm } from "../../../server/reviews/form.ts";
import type { Review } from "../../../server/reviews/present.ts";
import { type Difference, differences } from "../../../values/differences.ts";
import { type Step, toPointer } from "../../../values/pointer.ts";
import { asOutput, withValueAt } from "../form/values.ts";
import { useDraft } from "../kit/draft.ts";
import { answerIn } from "../verdict/answer.ts";
import { Locator, type Spot } from "./locator.ts";

interface Draft {
  /** Undefined until something is typed. */
  typed?: unknown;
  picked: Record<string, Spot | undefined>;
}

/** A reviewer's work on one output. */
export interface Editing {
  shape: Shape;
  locator: Locator;
  /** What the form shows. */
  typed: unknown;
  picked: Draft["picked"];
  changes: Difference[];
  /** Undefined while the output is the model's own. */
  correction: unknown;
  hasTyped: boolean;
  set(steps: Step[], value: unknown, spot?: Spot): void;
  /** Without an output, it goes back to the model's. */
  startFrom(output?: unknown): void;
}

export const valuesDraft = (reviewId: string): string => `values ${reviewId}`;

export function useEditing(review: Review, form: ReviewForm): Editing {
  const [draft, change] = useDraft<Draft>(valuesDraft(review.id), { picked: {} });
  const { request = {}, escalation, status } = review;
  const original = useMemo(() => answerIn(request, escalation.toolCallId), [request]);
  const locator = useMemo(() => new Locator(form), [form]);
  const shape = Shape.of(form.schema);
  const approved = status === "approved" ? review.correction : undefined;
  const typed = draft.typed ?? (approved === undefined ? original : answerIn({ output: approved }, undefined));
  const output = asOutput(typed, shape, original);
  const changes = differences(original, output);

  function set(steps: Step[], value: unknown, spot?: Spot): void {
    const edited = withValueAt(typed, steps, value);
    // Removing an item moves those after it, so their picks would point to other rows.
    const kept = typeof steps.at(-1) === "number" && value === undefined ? {} : draft.picked;
    change({
      typed: locator.withQuoteFollowing(edited, original, steps, spot),
      picked: { ...kept, [toPointer(steps)]: spot },
    });
  }

  return {
    shape,
    locator,
    typed,
    picked: draft.picked,
    changes,
    correction: changes.length > 0 ? output : undefined,
    hasTyped: draft.typed !== undefined,
    set,
    startFrom: (start) =>
      change({ typed: start === undefined ? start : answerIn({ output: start }, undefined), picked: {} }),
  };
}
