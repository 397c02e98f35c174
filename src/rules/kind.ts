import type { Mistakes } from "../contract/contract.ts";
import type { Level, Rule, Severity } from "../contract/rule.ts";
import type { RuleRun } from "../engine/checks/rule-run.ts";
import type { Path, Position } from "../values/path.ts";
import type { OptionTable, ParsedOptions } from "./options/option.ts";

/** A finding's code and its text. A `{name}` in the text stands for the option of that name, or for data of the check. */
export interface Message {
  code: string;
  text: string;
}

/** Gives the code and the finished text of one of a kind's messages. */
export type Say<Id extends string> = (id: Id, data?: Record<string, unknown>) => { code: string; message: string };

/** Whether the rule's `when` is true at this position. */
export type Applies = (at: Position) => boolean;

/** Runs once for each output, and reports with `run.fail`. */
export type Check = (run: RuleRun, applies: Applies) => void;

/** All that there is to know of one kind of rule. Its name is the one that `kinds/index.ts` exports it under. */
export interface Kind<
  Options extends OptionTable = OptionTable,
  Positional extends readonly string[] = readonly string[],
  MessageId extends string = string,
> {
  /** The rule in words, with `{name}` for an option. Options that it does not name are added in brackets. */
  description: string;
  /** A rule that reads a reference is L5, whatever its kind. */
  level: Level;
  /** The default is "block". */
  severity?: Severity;
  options: Options;
  /** The options that the builder takes as arguments, after the id. The others go in its last argument. */
  positional: Positional;
  messages: Record<MessageId, Message>;
  /** Faults that no single option shows. They stop the contract from loading. */
  mistakes?(options: ParsedOptions<NoInfer<Options>>): Mistakes;
  /** The paths whose items the rule goes through, and `when` is asked for. The default is those of the first argument. */
  subjects?(options: ParsedOptions<NoInfer<Options>>): Path[];
  /** Paths that it reads and that no option names by itself. */
  reads?(options: ParsedOptions<NoInfer<Options>>): Path[];
  /** What the engine must know of the rule beside its check. */
  traits?(options: ParsedOptions<NoInfer<Options>>): Pick<Rule, "guards" | "learns" | "readsConversation">;
  /** Runs once, when the contract loads. */
  createCheck(options: ParsedOptions<NoInfer<Options>>, say: Say<NoInfer<MessageId>>): Check;
}

/** Gives the descriptor back, with the types of its options and messages inferred. */
export function defineKind<
  Options extends OptionTable,
  const Positional extends readonly (keyof Options & string)[],
  MessageId extends string = never,
>(kind: Kind<Options, Positional, MessageId>): Kind<Options, Positional, MessageId> {
  return kind;
}
