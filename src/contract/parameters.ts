import type * as z from "zod";
import { withStrictObjects } from "../schema/zod-strict.ts";
import { frozenCopy } from "../values/json.ts";
import { checkOptions } from "../values/options.ts";
import { toPointer } from "../values/pointer.ts";

/**
 * A value that an admin can change for a tenant, without a deploy. `parameter` makes one.
 * @example const limit: Parameter<Decimal> = parameter(money(), "500");
 */
export interface Parameter<Value = unknown> {
  schema: z.ZodType<Value>;
  /** As rules see it. */
  defaultValue: Value;
  description: string | undefined;
}

/**
 * Declares a parameter. Rules read it as `$params.NAME`, and functions as `params.NAME`.
 * @example parameters: { limit: parameter(money(), "500", { description: "The most that passes without a review" }) }
 */
export function parameter<Schema extends z.ZodType>(
  schema: Schema,
  defaultValue: z.input<Schema>,
  options: { description?: string } = {},
): Parameter<z.output<Schema>> {
  checkOptions("A parameter", options, ["description"]);
  const strict = withStrictObjects(schema) as z.ZodType<z.output<Schema>>;
  const read = readParameter({ schema: strict }, defaultValue);
  if ("fault" in read) throw new TypeError(`A parameter's default does not fit its schema. ${read.fault}`);
  return { schema: strict, defaultValue: read.value as z.output<Schema>, description: options.description };
}

export function readParameter(
  { schema }: Pick<Parameter, "schema">,
  given: unknown,
): { value: unknown } | { fault: string } {
  const { data, error } = schema.safeParse(given);
  if (!error) return { value: frozenCopy(data) };
  return {
    fault: error.issues
      .slice(0, 3)
      .map(({ path, message }) => `${toPointer(path) || "value"}: ${message}`)
      .join("; "),
  };
}
