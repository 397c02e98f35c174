import type { PastCall, Scope } from "../../contract/rule.ts";
import { frozenCopy } from "../../values/json.ts";
import { type Field, type Path, type Position, pointerOf, readField, selectFields } from "../../values/path.ts";
import { Problem } from "../../values/problem.ts";
import type { History } from "../conversation/history.ts";
import type { Place, SourceText } from "../request/source-text.ts";
import type { Evidence, Notice } from "../verdict/verdict.ts";
import type { Controls } from "./controls.ts";
import type { Failure } from "./failure.ts";
import { CONVERSATION_MISSING, SOURCE_MISSING } from "./failure.ts";
import type { Missing, Resolved } from "./references.ts";

/** Everything that the rules of one round are given. */
export interface Facts {
  value: unknown;
  context: unknown;
  locale: string | undefined;
  references: Resolved;
  source: SourceText | undefined;
  history: History | undefined;
  /** The tool that is called, if that is known. */
  tool: string | undefined;
  tenant: string;
  nowMs: number;
  controls: Controls;
  params: Record<string, unknown>;
  /** How many failures of one rule are worth keeping. */
  maxFindings: number;
  isApproval: boolean;
  isConfirmed: boolean;
  private: Path[];
  /** The copies that functions get, made on first use. */
  frozenValue?: unknown;
  frozenContext?: unknown;
}

/** Ends a rule that needs something which is not there. The run records why, so catching it changes nothing. */
const STOP = new Error("The rule cannot run.");

/** One rule's view of the facts. It notes what the rule reads, and collects what the rule finds. */
export class RuleRun implements Scope {
  readonly ruleId: string;
  readonly #facts: Facts;
  readonly #hidesReferences: boolean;
  /** Each gives its result again, or throws its error again. */
  #remembered: Map<unknown, () => unknown> | undefined;
  readonly failures: Failure[] = [];
  readonly evidence: Evidence[] = [];
  readonly notices: Notice[] = [];
  readonly margins: number[] = [];
  readsValue = false;
  readsWholeValue = false;
  readsClock = false;
  readsTrusted = false;
  /** Read in a way that its paths do not show. */
  readsPrivate = false;
  /** The reference that the rule asked for and did not get. */
  missedReference: string | undefined;
  /** Set if the rule needs a part of the request that was left out. */
  missedInput: Failure | undefined;
  hasErred = false;

  constructor(ruleId: string, facts: Facts, hidesReferences: boolean) {
    this.ruleId = ruleId;
    this.#facts = facts;
    this.#hidesReferences = hidesReferences;
  }

  /** Frozen, so that a function which sorts or edits it cannot change the verdict or what other rules see. */
  get value(): unknown {
    const facts = this.#facts;
    this.readsValue = true;
    this.readsWholeValue = true;
    facts.frozenValue ??= frozenCopy(facts.value);
    if (facts.private.length === 0) return facts.frozenValue;
    const get = (target: Record<string, unknown>, key: string): unknown => {
      if (Array.isArray(target) || facts.private.some(({ steps }) => steps[0] === key)) this.readsPrivate = true;
      return target[key];
    };
    return new Proxy(facts.frozenValue as Record<string, unknown>, { get });
  }

  get isApproval(): boolean {
    return this.#facts.isApproval;
  }

  get context(): unknown {
    this.#facts.frozenContext ??= frozenCopy(this.#facts.context);
    return this.#trusted().frozenContext;
  }

  get tenant(): string {
    return this.#trusted().tenant;
  }

  get controls(): Controls {
    return this.#trusted().controls;
  }

  get params(): unknown {
    return this.#trusted().params;
  }

  get refs(): unknown {
    const get = (records: Record<string, unknown>, name: string): unknown =>
      Object.hasOwn(records, name) ? this.#record(name) : undefined;
    return new Proxy(this.#trusted().references.records, { get });
  }

  get nowMs(): number {
    this.readsClock = true;
    return this.#facts.nowMs;
  }

  get now(): Date {
    return new Date(this.nowMs);
  }

  get source(): string {
    // The source may show what a private field holds.
    this.readsPrivate = true;
    return this.document.text;
  }

  get document(): SourceText {
    if (this.#facts.source) return this.#facts.source;
    this.missedInput = SOURCE_MISSING;
    throw STOP;
  }

  get history(): History {
    // The model decides what the conversation goes on to hold, so it can mend what a rule finds there.
    this.readsValue = true;
    if (this.#facts.history) return this.#facts.history;
    this.missedInput = CONVERSATION_MISSING;
    throw STOP;
  }

  get calls(): readonly PastCall[] {
    this.readsPrivate = true;
    return frozenCopy(this.history.calls) as PastCall[];
  }

  get hasConversation(): boolean {
    return this.#facts.history !== undefined;
  }

  get isConfirmed(): boolean {
    return this.#trusted().isConfirmed;
  }

  get locale(): string | undefined {
    return this.#facts.locale;
  }

  get tool(): string | undefined {
    return this.#facts.tool;
  }

  #trusted(): Facts {
    this.readsTrusted = true;
    return this.#facts;
  }

  #record(name: string): unknown {
    const record = this.#trusted().references.records[name];
    if (record !== undefined && !this.#hidesReferences) return record;
    this.missedReference = name;
    throw STOP;
  }

  #rootOf({ root, steps }: Path): unknown {
    if (root === "context") return this.#trusted().context;
    if (root === "params") return this.params;
    if (root === "refs") {
      this.#record(steps[0] as string);
      return this.#facts.references.records;
    }
    this.readsValue = true;
    return this.#facts.value;
  }

  select(path: Path, at?: Position): readonly Field[] {
    return selectFields(path, this.#rootOf(path), at);
  }

  /** For a path that names one field at this position. */
  read(path: Path, at?: Position): unknown {
    return readField(path, this.#rootOf(path), at);
  }

  /** The ids of a reference that name no record. */
  missing(name: string): Missing[] {
    const found = this.#facts.references.missing.filter((missing) => missing.name === name);
    // Such ids are part of another record, which the caller may not see.
    if (this.#hidesReferences && this.#facts.references.foundAt[name]?.path.root === "refs") return [];
    // An id that has no place in the output came from the context.
    if (found.some(({ failure }) => failure.path === "")) this.readsTrusted = true;
    else this.readsValue = true;
    return found;
  }

  /** Where the output names a record that was selected by this path. */
  citing(records: Path, record: Field): string {
    const found = this.#facts.references.foundAt[records.steps[0] as string];
    const pointer = found ? pointerOf(found.path, found.fields[record.at?.index ?? 0]?.at) : "";
    if (pointer !== "") this.readsValue = true;
    return pointer;
  }

  /** Computes something once for this run, so that checking each item of a list stays linear. */
  once<Result>(key: unknown, compute: () => Result): Result {
    this.#remembered ??= new Map();
    const recall = this.#remembered.getOrInsertComputed(key, () => recorded(compute));
    return recall() as Result;
  }

  fail(failure: Failure): void {
    // Past the limit, only what can still change the outcome is kept: a fix, or a certainty after doubts.
    const matters = failure.fix || (!failure.isDoubt && this.failures.at(-1)?.isDoubt);
    if (this.failures.length <= this.#facts.maxFindings || matters) this.failures.push(failure);
  }

  /** Notes an error at one field, so that the rule goes on to the others: a reviewer may waive the error, but only there. */
  caught(error: unknown, path: string): void {
    if (error instanceof Problem) throw error;
    if (error === STOP) return;
    // The error's message may quote anything that the rule read, so only its name is shown.
    const actual = error instanceof Error ? error.name : typeof error;
    this.hasErred = true;
    this.fail({
      code: "RULE_ERROR",
      path,
      message: "The rule threw an error.",
      expected: "a result",
      actual,
      isDoubt: true,
    });
  }

  cite(path: string, place: Place): void {
    this.evidence.push({ path, ...place });
  }

  notice(code: string, message: string): void {
    if (!this.notices.some((notice) => notice.code === code)) this.notices.push({ rule: this.ruleId, code, message });
  }

  margin(shareOfTolerance: number): void {
    this.margins.push(shareOfTolerance);
  }
}

/** Computes now, and gives a function that repeats the result or the error. */
function recorded(compute: () => unknown): () => unknown {
  try {
    const result = compute();
    return () => result;
  } catch (error) {
    return () => {
      throw error;
    };
  }
}
