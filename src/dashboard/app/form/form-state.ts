import type { ComponentChildren } from "preact";
import type { Shape } from "../../../schema/shape.ts";
import type { Step } from "../../../values/pointer.ts";

/** What the owner of a form decides for all its fields. */
export interface FormState {
  /** Tells its fields' ids from those of another form on the page. */
  name: string;
  isReadOnly: boolean;
  onChange(steps: Step[], value: unknown): void;
  onFocus?(steps: Step[]): void;
  /** Classes for a field, such as "disputed". */
  classOf?(pointer: string): string;
  /** What stands under a field or a list. */
  notesAt?(pointer: string): ComponentChildren;
  /** What stands beside a field. */
  toolsFor?(steps: Step[]): ComponentChildren;
  isLong?(steps: Step[]): boolean;
}

export interface FieldProps {
  form: FormState;
  shape: Shape;
  steps: Step[];
  value: unknown;
  isRequired: boolean;
  /** In a table, the heading says what a field is. */
  isInCell?: boolean;
}

export const fieldId = (formName: string, pointer: string): string => `${formName}${encodeURIComponent(pointer)}`;
