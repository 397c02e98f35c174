import type { Schema } from "../schema/schema.ts";
import type { Path } from "../values/path.ts";
import type { Keeping } from "./keeping.ts";
import type { OperationPlan } from "./operation/plan.ts";
import type { Parameter } from "./parameters.ts";
import type { NamedReference } from "./reference.ts";
import type { Rule } from "./rule.ts";

export const SCHEMA_REPAIRS = ["number-from-string", "object-from-string"] as const;
export type SchemaRepair = (typeof SCHEMA_REPAIRS)[number];

/** What a contract and a toolset have in common. */
export interface Heading {
  name: string;
  version: number;
  description: string | undefined;
  /** Served under the bare name. Without one so marked, the lowest version is, so adding a version moves no caller. */
  isDefault: boolean;
  hash: string;
  /** A request for the playground to start with. */
  example?: object | undefined;
}

/**
 * A loaded contract. `Value` is the type of an accepted verdict's `value`.
 * @example const contracts: Contract[] = [refund, invoice];
 */
export interface Contract<Value = unknown> extends Heading {
  schema: Schema;
  context: Schema | undefined;
  /** In the order of their rounds. */
  references: NamedReference[];
  /** Authorization first. */
  rules: Rule[];
  operation: OperationPlan | undefined;
  parameters: Record<string, Parameter>;
  /** Of all that decides a verdict beside the schema. */
  rulesHash: string;
  /** Undefined if its verdicts are not recorded. */
  keeping: Keeping | undefined;
  /** The field that says whom a request is about. */
  subject: (Path & { isIdentifier: boolean }) | undefined;
  tool: string | undefined;
  isInToolset?: true;
  /** Only on the stand-in for a toolset's other tools: those whose calls pass. */
  unchecked?: readonly string[] | "all";
  allowProse: boolean;
  stopAtFirst: boolean;
  repairs: readonly SchemaRepair[];
  private: Path[];
  watch: Path[];
  showInSamples: Path[];
  /** What the inbox shows of an output. */
  summary: Path[];
  /** Never set. It carries the type. */
  valueType?: Value;
}

/**
 * The type of the `value` in a contract's accepted verdicts.
 * @example function pay({ orderId, refundAmount }: ValueOf<typeof refund>) {}
 */
export type ValueOf<C> = C extends Contract<infer Value> ? Value : never;

/** What is wrong with a definition. `false` and `undefined` stand for a test that found nothing. */
export type Mistakes = (string | false | undefined)[];

/**
 * A contract that cannot be loaded. `mistakes` has one line for each reason.
 * @example if (error instanceof ContractError) console.error(error.mistakes);
 */
export class ContractError extends Error {
  override readonly name = "ContractError";
  readonly mistakes: string[];

  constructor(subject: string, mistakes: string[]) {
    super(`${subject} cannot be loaded:\n${mistakes.map((mistake) => `- ${mistake}`).join("\n")}`);
    this.mistakes = mistakes;
  }
}
