import { loadSchema } from "../schema/load.ts";
import { toList } from "../values/collections.ts";
import { hashParts } from "../values/hash.ts";
import { checkOptions } from "../values/options.ts";
import { type Contract, ContractError, type Heading, type Mistakes, type ValueOf } from "./contract.ts";
import { leastKeeping } from "./keeping.ts";
import { headingMistakes } from "./mistakes.ts";

/**
 * An agent's tools, each with its contract. `Values` has the type of each tool's accepted arguments.
 * @example const served: (Contract | Toolset)[] = [refund, airlineAgent];
 */
export interface Toolset<Values = Record<string, unknown>> extends Heading {
  /** Each contract bears the toolset's name and version, so that all that it leads to is filed under those. */
  tools: ReadonlyMap<string, Contract>;
  /** Takes the turns of text, and the calls to all other tools. */
  others: Contract;
  /** Never set. It carries the type. */
  valueTypes?: Values;
}

/** What a gate serves under a name. */
export type Served = Contract | Toolset;

export interface ToolsetOptions<Tools, Unchecked> {
  name: string;
  version: number;
  description?: string;
  /** Serve this version under the bare name. Without it, the lowest version is. */
  default?: boolean;
  /** The contract for the arguments of each tool, under the name that the model calls it by. */
  tools: Tools;
  /** Tools whose calls pass as they are. A call to a tool that is in neither list is blocked. */
  unchecked?: readonly Unchecked[];
  /** A request for the playground to start with. */
  example?: object;
}

type ValuesOf<Tools, Unchecked extends string> = { [Tool in keyof Tools]: ValueOf<Tools[Tool]> } & Record<
  Unchecked,
  unknown
>;

/**
 * Loads a toolset, or throws a `ContractError` that lists its mistakes. Serve it as you would a contract.
 *
 * @example
 * export default defineToolset({ name: "support", version: 1, tools: { refund }, unchecked: ["find_order"] });
 */
export function defineToolset<Tools extends Record<string, Contract>, const Unchecked extends string = never>(
  options: ToolsetOptions<Tools, Unchecked>,
): Toolset<ValuesOf<Tools, Unchecked>> {
  const subject = `Toolset "${options.name}@${options.version}"`;
  checkOptions(subject, options, ["name", "version", "description", "default", "tools", "unchecked", "example"]);
  const mistakes = mistakesIn(options).filter((mistake) => typeof mistake === "string");
  if (mistakes.length > 0) throw new ContractError(subject, mistakes);

  const { name, version, description, unchecked = [] } = options;
  const entries = Object.entries(options.tools);
  const hash = hashParts(...entries.flatMap(([tool, contract]) => [tool, contract.hash])).slice(0, 16);
  const heading = { name, version, description, isDefault: options.default ?? false, hash };
  const isRedacted = entries.some(([, contract]) => contract.private.length > 0);
  const members = entries.map(([tool, contract]): [string, Contract] => [
    tool,
    {
      ...contract,
      ...heading,
      description: contract.description,
      tool,
      isInToolset: true,
      keeping: contract.keeping && { ...contract.keeping, isRedacted },
    },
  ]);
  return {
    ...heading,
    example: options.example,
    tools: new Map(members),
    others: passing(heading, Object.values(options.tools), unchecked),
  };
}

function mistakesIn({ name, version, tools, unchecked = [] }: ToolsetOptions<object, string>): Mistakes {
  const entries: [string, Partial<Contract> | undefined][] = Object.entries({ ...tools });
  const learning = entries.flatMap(([, contract]) => contract?.rules?.filter(({ learns }) => learns) ?? []);
  return [
    ...headingMistakes({ name, version }),
    !Array.isArray(unchecked) && "`unchecked` must be a list of names.",
    entries.length === 0 && "`tools` needs at least one tool.",
    ...[...Map.groupBy(learning, ({ id }) => id)].map(
      ([id, rules]) => rules.length > 1 && `Rule "${id}" learns a limit, so each tool needs its own id for it.`,
    ),
    ...entries.flatMap(([tool, contract]) => [
      !contract?.schema && `Tool "${tool}" needs a contract, as \`defineContract\` makes one.`,
      (contract?.tool ?? tool) !== tool && `Tool "${tool}" has the contract of the tool "${contract?.tool}".`,
      unchecked.includes(tool) && `Tool "${tool}" has a contract and is also unchecked.`,
    ]),
  ];
}

function passing(
  { name, version, isDefault, hash }: Heading,
  beside: Contract[],
  unchecked: Contract["unchecked"],
): Contract {
  return {
    name,
    version,
    description: undefined,
    isDefault,
    hash,
    unchecked,
    schema: loadSchema({}),
    context: undefined,
    references: [],
    rules: [],
    operation: undefined,
    parameters: {},
    rulesHash: hashParts(...toList(unchecked)).slice(0, 16),
    keeping: leastKeeping(beside.map(({ keeping }) => keeping)),
    subject: beside.map(({ subject }) => subject).find((subject) => subject?.root === "context"),
    tool: undefined,
    allowProse: false,
    stopAtFirst: false,
    repairs: [],
    private: [],
    watch: [],
    showInSamples: [],
    summary: [],
  };
}

export const isToolset = (served: Served): served is Toolset => "tools" in served;

export function contractsIn(served: Served): Contract[] {
  return isToolset(served) ? [...served.tools.values()] : [served];
}

const othersBeside = new WeakMap<Contract, Contract>();

/** The contract for a call to this tool or, without one, for a turn of text. A lone contract minds only its own tool. */
export function contractOfCall(served: Served, tool: string | undefined): Contract {
  if (isToolset(served)) return (tool === undefined ? undefined : served.tools.get(tool)) ?? served.others;
  const isOwn = tool !== undefined && (served.tool ?? tool) === tool;
  return isOwn ? served : othersBeside.getOrInsertComputed(served, () => passing(served, [served], "all"));
}

/** A name that tells a tool's contract from the others of its toolset. Stored shapes have it. */
export function ownName({ name, tool, isInToolset }: Contract): string {
  return isInToolset ? `${name}/${tool}` : name;
}

/** The same for one of its fields. */
export function fieldOf({ tool, isInToolset }: Contract, field: string): string {
  return isInToolset ? `${tool}.${field}` : field;
}

/** One thing for a contract, or one for each tool of a toolset. */
export function forEachTool(
  served: Served,
  make: (contract: Contract) => Record<string, unknown>,
): Record<string, unknown> {
  if (!isToolset(served)) return make(served);
  return Object.fromEntries([...served.tools].map(([tool, contract]) => [tool, make(contract)]));
}
