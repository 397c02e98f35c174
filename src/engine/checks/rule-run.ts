import type { Scope } from "../../contract/rule.ts";
import { frozenCopy } from "../../values/json.ts";
import { LIMITS } from "../../values/limits.ts";
import { type Field, type Path, type Position, readField, selectFields } from "../../values/path.ts";
import { Problem } from "../../values/problem.ts";
import type { Place, SourceText } from "../request/source-text.ts";
import type { Evidence, Notice } from "../verdict/verdict.ts";
import type { Controls } from "./controls.ts";
import type { Failure } from "./failure.ts";
import type { Missing, Resolved } from "./references.ts";

/** Everything that the rules of one round are given. */
export interface Facts {
  value: unknown;
  context: unknown;
  references: Resolved;
  source: SourceText | undefined;
  tenant: string;
  nowMs: number;
  controls: Controls;
  isApproval: boolean;
  /** The output's own keys under which private fields lie. */
  privateKeys: unknown[];
  /** The items that paths through lists name. Several rules tend to go through the same ones. */
  selections: Map<string, readonly Field[]>;
  /** The copies that functions get, made on first use. */
  frozen: unknown;
  frozenContext: unknown;
}

type Memory = { key: unknown; result: unknown; hasThrown: boolean; older: Memory } | undefined;

/** Ends a rule that needs something which is not there. The run records why, so catching it changes nothing. */
const STOP = new Error("The rule cannot run.");

/** One rule's view of the facts. It notes what the rule reads, and collects what the rule finds. */
export class RuleRun implements Scope {
  readonly ruleId: string;
  readonly #facts: Facts;
  readonly #hidesReferences: boolean;
  /** A rule remembers only a few things, and a chain costs less to build than a map. */
  #memory: Memory;
  readonly failures: Failure[] = [];
  evidence: Evidence[] | undefined;
  notices: Omit<Notice, "rule">[] | undefined;
  margins: number[] | undefined;
  readsValue = false;
  readsTrusted = false;
  /** Read in a way that its paths do not show. */
  readsPrivate = false;
  /** The reference that the rule asked for and did not get. */
  missedReference: string | undefined;
  missedSource = false;
  hasErred = false;

  constructor(ruleId: string, facts: Facts, hidesReferences: boolean) {
    this.ruleId = ruleId;
    this.#facts = facts;
    this.#hidesReferences = hidesReferences;
  }

  /** Frozen, so that a function which sorts or edits it cannot change the verdict or what other rules see. */
  get frozenValue(): unknown {
    this.readsValue = true;
    this.#facts.frozen ??= frozenCopy(this.#facts.value);
    return this.#facts.frozen;
  }

  get value(): unknown {
    const { privateKeys } = this.#facts;
    if (privateKeys.length === 0) return this.frozenValue;
    const get = (target: Record<string, unknown>, key: string): unknown => {
      this.readsPrivate ||= Array.isArray(target) || privateKeys.includes(key);
      return target[key];
    };
    return new Proxy(this.frozenValue as Record<string, unknown>, { get });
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

  get refs(): unknown {
    const get = (records: Record<string, unknown>, name: string): unknown =>
      Object.hasOwn(records, name) ? this.#record(name) : undefined;
    return new Proxy(this.#trusted().references.records, { get });
  }

  get nowMs(): number {
    return this.#facts.nowMs;
  }

  get now(): Date {
    return new Date(this.#facts.nowMs);
  }

  get source(): string {
    // The source may show what a private field holds.
    this.readsPrivate = true;
    return this.document.text;
  }

  get document(): SourceText {
    if (this.#facts.source) return this.#facts.source;
    this.missedSource = true;
    throw STOP;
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
    if (root === "refs") {
      this.#record(steps[0] as string);
      return this.#facts.references.records;
    }
    this.readsValue = true;
    return this.#facts.value;
  }

  select(path: Path, at?: Position): readonly Field[] {
    const root = this.#rootOf(path);
    if (at !== undefined || path.lists.length === 0) return selectFields(path, root, at);
    const known = this.#facts.selections.get(path.text);
    if (known) return known;
    const fields = selectFields(path, root);
    this.#facts.selections.set(path.text, fields);
    return fields;
  }

  /** For a path that names one field at this position. */
  read(path: Path, at?: Position): unknown {
    return readField(path, this.#rootOf(path), at);
  }

  /** The ids of a reference that name no record. */
  missing(name: string): Missing[] {
    const found = this.#facts.references.missing.filter((missing) => missing.name === name);
    // An id that has no place in the output came from the context.
    if (found.some(({ failure }) => failure.path === "")) this.readsTrusted = true;
    else this.readsValue = true;
    return found;
  }

  /** Where the output names a record that was selected by this path. */
  citing(records: Path, record: Field): string {
    const pointer = this.#facts.references.pointerTo(records.steps[0] as string, record.at?.index ?? 0);
    this.readsValue ||= pointer !== "";
    return pointer;
  }

  /** Computes something once for this run, so that checking each item of a list stays linear. */
  once<Result>(key: unknown, compute: () => Result): Result {
    let known = this.#memory;
    while (known && known.key !== key) known = known.older;
    if (!known) {
      known = { key, result: undefined, hasThrown: false, older: undefined };
      try {
        known.result = compute();
      } catch (error) {
        [known.result, known.hasThrown] = [error, true];
      }
      [known.older, this.#memory] = [this.#memory, known];
    }
    if (known.hasThrown) throw known.result;
    return known.result as Result;
  }

  fail(failure: Failure): void {
    // Past the limit, only what can still change the outcome is kept.
    const matters = failure.fix || (!failure.isDoubt && this.failures.at(-1)?.isDoubt);
    if (this.failures.length <= LIMITS.findings || matters) this.failures.push(failure);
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
    this.evidence ??= [];
    this.evidence.push({ path, ...place });
  }

  notice(code: string, message: string): void {
    this.notices ??= [];
    if (!this.notices.some((notice) => notice.code === code)) this.notices.push({ code, message });
  }

  margin(shareOfTolerance: number): void {
    this.margins ??= [];
    this.margins.push(shareOfTolerance);
  }
}
