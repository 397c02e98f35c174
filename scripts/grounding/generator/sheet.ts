/** Rows of cells that share their columns. */
export type Block = string[][];

export type Field = "total" | "amountDue" | "subtotal" | "tax" | "date" | "dueDate" | "number";

/** An invented document, before it has a format. */
export interface Sheet {
  blocks: Block[];
  /** For each field, the values that are right. None means that the document does not give it. */
  truth: Record<Field, string[]>;
  /** Every amount that it prints. */
  amounts: string[];
  /** A shipping fee or the like, with its label, for roles that only a label defines. */
  charge?: { label: string; value: string };
  locale: string;
  currency: string;
}
