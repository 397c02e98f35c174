import { type Contract, ContractError, type SchemaRepair } from "../contract/contract.ts";
import { shapeAt } from "../contract/fields.ts";
import type { RecordOptions } from "../contract/keeping.ts";
import { planKeeping } from "../contract/keeping.ts";
import { mistakesIn } from "../contract/mistakes.ts";
import type { OperationOptions } from "../contract/operation/options.ts";
import { planOperation } from "../contract/operation/plan.ts";
import type { Parameter } from "../contract/parameters.ts";
import type { ContextPath, OutputPath, PathTo } from "../contract/paths.ts";
import type { Reference } from "../contract/reference.ts";
import { nameReferences } from "../contract/reference.ts";
import type { Rule, Scope } from "../contract/rule.ts";
import { isAuthorization } from "../contract/rule.ts";
import type { ValidationRequest } from "../engine/request/request.ts";
import type { Infer, SchemaSource } from "../schema/infer.ts";
import { loadSchema } from "../schema/load.ts";
import type { Decimal } from "../values/decimal.ts";
import { sha256 } from "../values/hash.ts";
import { canonicalJson } from "../values/json.ts";
import { checkOptions } from "../values/options.ts";
import { parsePath } from "../values/path.ts";
import { asData } from "./as-data.ts";
import { RULE_BUILDER, type RuleBuilder } from "./builder.ts";

type Id = string | number;
type ContextOf<C> = ([C] extends [undefined] ? Record<string, unknown> : Infer<C>) & { locale?: string };
type References<S, C> = Record<
  string,
  Reference<unknown, OutputPath<Infer<S>, Id> | ContextPath<ContextOf<C>, Id> | `refs.${string}`, ContextOf<C>>
>;
type RecordsOf<R> = {
  [Name in keyof R]: R[Name] extends Reference<infer Item, infer IdPath, never>
    ? [Extract<IdPath, `${string}[]${string}`>] extends [never]
      ? Item
      : Item[]
    : never;
};
type ParamsOf<P> = { [Name in keyof P]: P[Name] extends Parameter<infer Value> ? Value : never };
type ScopeOf<S, C, R, P = unknown> = Scope<Infer<S>, ContextOf<C>, RecordsOf<R>, ParamsOf<P>>;

/** The type of a verdict's `value`: decimals are strings, and the private paths are gone. */
type Presented<T, Hidden extends string> = T extends Decimal | Date
  ? string
  : T extends readonly (infer Item)[]
    ? Presented<Item, Below<Hidden, "[]">>[]
    : T extends object
      ? {
          [K in keyof T as `.${K & string}` extends Hidden ? never : K]: Presented<
            T[K],
            Below<Hidden, `.${K & string}`>
          >;
        }
      : T;
type Below<Hidden, Step extends string> = Hidden extends `${Step}${infer Rest}` ? Rest : never;

export interface ContractOptions<S, C, R, Private, P = Record<string, Parameter>> {
  name: string;
  version: number;
  description?: string;
  /** Serve this version under the bare name. Without it, the lowest version is. */
  default?: boolean;
  /** Zod, or a plain JSON Schema literal. */
  schema: S;
  /** The trusted facts that callers send. `locale` is always allowed. */
  context?: C;
  references?: R;
  /** Values that an admin can change for a tenant. */
  parameters?: P;
  rules?: (rule: RuleBuilder<NoInfer<ScopeOf<S, C, R, P>>>) => Rule[];
  operation?: OperationOptions<NoInfer<ScopeOf<S, C, R>>>;
  /** What the record keeps of its verdicts. `false` keeps nothing. */
  record?: RecordOptions | false;
  /** The field that says whom a request is about, so that their content can be erased. */
  subject?: NoInfer<PathTo<ScopeOf<S, C, R>, Id>>;
  /** Take the answer only from a call to this tool. */
  tool?: string;
  /** Unwrap one JSON value from the prose around it. */
  allowProse?: boolean;
  /** Report only the first blocking finding. */
  stopAtFirst?: boolean;
  /** Repairs for values that do not fit the schema. */
  repairs?: readonly SchemaRepair[];
  /** Fields that rules see and a verdict never shows. */
  private?: readonly Private[];
  /** Fields whose values are watched for drift. */
  watch?: readonly NoInfer<OutputPath<Infer<S>>>[];
  /** Fields that samples of failures may show unredacted. */
  showInSamples?: readonly NoInfer<OutputPath<Infer<S>>>[];
  /** The fields that say what an output is, in the inbox of reviews. The default is its first three. */
  summary?: readonly NoInfer<OutputPath<Infer<S>> | ContextPath<ContextOf<C>, Id>>[];
  /** A request for the playground to start with. */
  example?: ValidationRequest;
}

const OPTIONS = [
  "name",
  "version",
  "description",
  "default",
  "schema",
  "context",
  "references",
  "parameters",
  "rules",
  "operation",
  "record",
  "subject",
  "tool",
  "allowProse",
  "stopAtFirst",
  "repairs",
  "private",
  "watch",
  "showInSamples",
  "summary",
  "example",
] as const;

/**
 * Loads a contract, or throws a `ContractError` that lists its mistakes. Call it at module scope.
 *
 * @example
 * export default defineContract({
 *   name: "expense",
 *   version: 1,
 *   schema: z.strictObject({ total: money() }),
 *   rules: (rule) => [rule.range("positive", "total", { above: 0 })],
 * });
 */
export function defineContract<
  const S extends SchemaSource,
  const C extends SchemaSource | undefined = undefined,
  R extends References<S, C> = Record<never, never>,
  const Private extends OutputPath<Infer<S>> = never,
  P extends Record<string, Parameter> = Record<never, never>,
>(options: ContractOptions<S, C, R, Private, P>): Contract<Presented<Infer<S>, `.${Private}` | Private>> {
  const subject = `Contract "${options.name}@${options.version}"`;
  const contract = orContractError(subject, () =>
    assemble(options as ContractOptions<SchemaSource, SchemaSource, object, string>),
  );
  const mistakes = mistakesIn(contract);
  if (mistakes.length > 0) throw new ContractError(subject, mistakes);
  return contract as Contract<never>;
}

function orContractError(subject: string, load: () => Contract): Contract {
  try {
    return load();
  } catch (error) {
    throw Object.assign(new ContractError(subject, [String((error as Error).message)]), { cause: error });
  }
}

function assemble(options: ContractOptions<SchemaSource, SchemaSource, object, string>): Contract {
  checkOptions("The contract", options, OPTIONS);
  const schema = loadSchema(options.schema);
  const references = nameReferences({ ...options.references });
  const rules = options.rules?.(RULE_BUILDER as never) ?? [];
  const contract: Contract = {
    name: options.name,
    version: options.version,
    description: options.description,
    isDefault: options.default ?? false,
    hash: sha256(canonicalJson(schema.json)).slice(0, 16),
    schema,
    context: options.context && loadSchema(options.context),
    references,
    rules: [...rules.filter(isAuthorization), ...rules.filter((rule) => !isAuthorization(rule))],
    operation:
      options.operation &&
      planOperation(options.operation as OperationOptions<Scope>, references, {
        value: options.schema,
        context: options.context,
      }),
    parameters: { ...options.parameters },
    rulesHash: rulesHashOf(options, rules),
    keeping: planKeeping(Boolean(options.private?.length), options.record),
    subject: undefined,
    tool: options.tool,
    allowProse: options.allowProse ?? false,
    stopAtFirst: options.stopAtFirst ?? false,
    repairs: options.repairs ?? [],
    private: (options.private ?? []).map(parsePath),
    watch: (options.watch ?? []).map(parsePath),
    showInSamples: (options.showInSamples ?? []).map(parsePath),
    summary: (options.summary ?? []).map(parsePath),
    example: options.example,
  };
  if (options.subject === undefined) return contract;
  const subject = parsePath(options.subject);
  const isIdentifier = shapeAt(contract, subject)?.keyword("format") === "identifier";
  return { ...contract, subject: { ...subject, isIdentifier } };
}

function rulesHashOf(options: ContractOptions<SchemaSource, SchemaSource, object, string>, rules: Rule[]): string {
  const { operation, tool, allowProse, repairs, parameters = {} } = options;
  const references = Object.entries<Reference>({ ...options.references }).map(
    ([name, { recordSource, ...reference }]) => [name, recordSource.kind, reference],
  );
  const deciding = {
    rules: rules.map(({ id, kind, options: given }) => [id, kind, given]),
    defaults: Object.entries(parameters).map(([name, { defaultValue }]) => [name, defaultValue]),
    operation: operation && { ...operation, formerly: undefined },
    references,
    tool,
    allowProse,
    repairs,
  };
  return sha256(canonicalJson(asData(deciding))).slice(0, 16);
}
