// One balance's life, with books of its own: what really is left, and what its source says. It throws where the gate errs.
import type { Review } from "../../src/client/index.ts";
import type { Verdict } from "../../src/index.ts";
import { total } from "../../src/values/collections.ts";
import { HOUR, isoTime } from "../../src/values/time.ts";
import { between, pick, type Random } from "./traffic.ts";

/** The `lag` of the contracts that a history drives. */
export const LAG_MS = HOUR;
export const CONTRACTS = ["spend-left", "spend-capped", "spend-budget"] as const;

const START = 300;
/** Well within the day for which a key is kept. */
const MAX_REPLAY_AGE_MS = 12 * HOUR;

export interface World {
  random: Random;
  /** The gate's clock. */
  now(): number;
  /** Repeats the request until it is answered, whatever faults it meets. */
  call<Answer>(method: string, path: string, body?: object): Promise<Answer>;
  counts: Record<string, number>;
}

interface Operation {
  number: number;
  amount: number;
  verdict: Verdict;
  status: "open" | "completed" | "released";
  completedAt: number;
  /** When the source will show it at the latest. Undefined once it does. */
  bookBy?: number;
  isListed?: boolean;
}

/** A figure that a caller has read, and may send much later. */
interface Snapshot {
  figure: number;
  readAt: number;
  /** What has left the balance since in ways that neither this figure nor the gate can know of. */
  unknowable: number;
}

export class History {
  readonly #world: World;
  readonly #contract: (typeof CONTRACTS)[number];
  readonly #purse = crypto.randomUUID();
  readonly #operations: Operation[] = [];
  readonly #sent: { request: object; verdictId: string; at: number }[] = [];
  /** After every completed operation. */
  #truth = START;
  #snapshot: Snapshot;

  constructor(world: World, contract: (typeof CONTRACTS)[number]) {
    this.#world = world;
    this.#contract = contract;
    this.#snapshot = { figure: START, readAt: world.now(), unknowable: 0 };
  }

  get #open(): number {
    return total(this.#with("open").map(({ amount }) => amount));
  }

  get #unbooked(): Operation[] {
    return this.#with("completed").filter(({ bookBy }) => bookBy !== undefined);
  }

  get #figure(): number {
    return this.#truth + total(this.#unbooked.map(({ amount }) => amount));
  }

  #with(status: Operation["status"]): Operation[] {
    return this.#operations.filter((operation) => operation.status === status);
  }

  #chance(share: number): boolean {
    return this.#world.random() < share;
  }

  #count(event: string): void {
    this.#world.counts[event] = (this.#world.counts[event] ?? 0) + 1;
  }

  #expect(isSo: boolean, what: string, verdict: Verdict | undefined): void {
    if (isSo) return;
    const books = { truth: this.#truth, open: this.#open, figure: this.#figure, snapshot: this.#snapshot };
    throw new Error(`${this.#contract}: ${what}\n${JSON.stringify({ books, verdict })}`);
  }

  /** Writes the source's record, with every operation whose time is up. Call it before the first step and after each wait. */
  async publish(): Promise<void> {
    for (const operation of this.#unbooked) {
      if ((operation.bookBy ?? 0) <= this.#world.now()) operation.bookBy = undefined;
    }
    const booked = this.#with("completed").filter(({ bookBy }) => bookBy === undefined);
    const spent = total(booked.map(({ amount }) => amount));
    const shown = booked.filter(({ isListed }) => isListed).map(({ verdict }) => verdict.id);
    const record = { id: this.#purse, left: this.#figure, cap: this.#figure + spent, spent, shown };
    await this.#world.call("PUT", "/v1/references/purse", { records: [record] });
  }

  async step(): Promise<void> {
    const claim = (): Promise<unknown> =>
      this.#claim(between(this.#world.random, 1, 120), between(this.#world.random, 1, 40));
    const steps = [
      claim,
      claim,
      claim,
      claim,
      this.#complete,
      this.#complete,
      this.#complete,
      this.#book,
      this.#release,
    ];
    const rarer = [this.#reverse, this.#replay, this.#replay, this.#spendOutside, this.#topUp, this.#reset, this.#read];
    await pick(this.#world.random, [...steps, ...rarer]).call(this);
  }

  /** Call it once the lag has passed with no other step: exactly what is left must then be available. */
  async checkWhatIsLeft(): Promise<void> {
    await this.publish();
    await this.#read();
    const left = this.#truth - this.#open;
    const tooMuch = await this.#validate(Math.max(left, 0) + 1, 1_000 + this.#sent.length, true);
    this.#expect(tooMuch.findings[0]?.code === "INSUFFICIENT_BALANCE", "more than is left was not blocked", tooMuch);
    if (left <= 0) return;
    const all = await this.#validate(left, 1_000 + this.#sent.length, true);
    this.#expect(all.decision === "PASS", "what fits stayed stopped", all);
    await this.#settle(all, "release");
    this.#count("exact balances");
  }

  async #validate(amount: number, number: number, saysWhen: boolean): Promise<Verdict> {
    const spelt = pick(this.#world.random, [`OP-${number}`, `op${number}`, `OP/00${number}`]);
    const { figure, readAt } = this.#snapshot;
    const context = { budget: figure, readAt: saysWhen ? isoTime(readAt) : null };
    const request = {
      output: { purse: this.#purse, number: spelt, amount },
      context,
      idempotencyKey: crypto.randomUUID(),
    };
    const verdict = await this.#world.call<Verdict>("POST", `/v1/contracts/${this.#contract}/validate`, request);
    if (number < 1_000) this.#sent.push({ request, verdictId: verdict.id, at: this.#world.now() });
    return verdict;
  }

  async #claim(amount: number, number: number): Promise<void> {
    const verdict = await this.#validate(amount, number, this.#chance(0.8));
    this.#checkVerdict(verdict, amount, number);
    if (!verdict.review || this.#chance(0.5)) return;
    // An honest reviewer reads the source as it is now, and vouches only for holds that it shows.
    const firstUnbooked = Math.min(this.#world.now(), ...this.#unbooked.map(({ completedAt }) => completedAt));
    const vouch = this.#chance(0.7) ? { holdsShownThrough: isoTime(firstUnbooked - 1) } : undefined;
    const { balance = "", figureFrom } = verdict.findings[0] ?? {};
    const givesFigure = vouch && figureFrom === "context" && this.#chance(0.5);
    const figures = givesFigure ? { [balance]: String(this.#figure) } : undefined;
    const body = { reason: "Checked.", ...vouch, figures };
    await this.#world.call("POST", `/v1/reviews/${verdict.review.id}/approve`, body);
    const review = await this.#world.call<Review>("GET", `/v1/reviews/${verdict.review.id}`);
    this.#count(`reviews ${review.status}`);
    this.#checkVerdict(review.verdict as Verdict, amount, number, !givesFigure);
  }

  #checkVerdict(verdict: Verdict, amount: number, number: number, usesSnapshot = true): void {
    const code = verdict.findings[0]?.code ?? verdict.decision;
    this.#count(code);
    const isRepeat = this.#operations.some(
      (operation) => operation.number === number && operation.status !== "released",
    );
    this.#expect(isRepeat === (code === "DUPLICATE"), "a repeat was not told from a new operation", verdict);

    const isInContext = usesSnapshot && this.#contract === "spend-budget";
    const figure = isInContext ? this.#snapshot.figure : this.#figure;
    const exceedsFigure = amount > figure - this.#open;
    this.#expect(isRepeat || exceedsFigure === (code === "INSUFFICIENT_BALANCE"), "a block was not certain", verdict);
    if (verdict.decision !== "PASS") return;
    const unknowable = isInContext ? this.#snapshot.unknowable : 0;
    this.#expect(amount <= this.#truth + unknowable - this.#open, `${amount} passed the true balance`, verdict);
    this.#operations.push({ number, amount, verdict, status: "open", completedAt: 0 });
  }

  #settle({ claim }: Verdict, action: string, details = {}): Promise<unknown> {
    return this.#world.call("POST", `/v1/claims/${claim?.key}/${action}`, { verdictId: claim?.verdictId, ...details });
  }

  #anyOf(operations: Operation[]): Operation | undefined {
    return pick(this.#world.random, operations);
  }

  async #complete(): Promise<void> {
    const operation = this.#anyOf(this.#with("open"));
    if (!operation) return;
    const completedAt = this.#world.now();
    // A margin, since the clock also runs between waits.
    const bookBy = completedAt + 0.8 * LAG_MS * this.#world.random();
    Object.assign(operation, { status: "completed", completedAt, bookBy });
    this.#truth -= operation.amount;
    await this.#settle(operation.verdict, "complete");
  }

  /** The source catches up early. It may list the operation, the caller may say so, or nobody may notice. */
  async #book(): Promise<void> {
    const operation = this.#anyOf(this.#unbooked);
    if (!operation) return;
    Object.assign(operation, { bookBy: undefined, isListed: this.#chance(0.3) });
    await this.publish();
    if (this.#chance(0.5)) await this.#settle(operation.verdict, "complete", { balanceUpdated: true });
  }

  async #release(): Promise<void> {
    const operation = this.#anyOf(this.#with("open"));
    if (!operation) return;
    operation.status = "released";
    await this.#settle(operation.verdict, "release");
  }

  async #reverse(): Promise<void> {
    const operation = this.#anyOf(this.#with("completed"));
    if (!operation) return;
    operation.status = "released";
    this.#truth += operation.amount;
    this.#count("reversals");
    await this.publish();
    await this.#settle(operation.verdict, "release", { reversed: true });
  }

  async #replay(): Promise<void> {
    const recent = this.#sent.filter(({ at }) => this.#world.now() - at < MAX_REPLAY_AGE_MS);
    const sent = pick(this.#world.random, recent) as (typeof recent)[number] | undefined;
    if (!sent) return;
    const verdict = await this.#world.call<Verdict>("POST", `/v1/contracts/${this.#contract}/validate`, sent.request);
    const isOpen = this.#with("open").some((operation) => operation.verdict.id === sent.verdictId);
    this.#expect(verdict.id === sent.verdictId, "a retry got another verdict", verdict);
    this.#expect(isOpen === (verdict.value !== undefined), "a retry's value did not follow its claim", verdict);
    this.#count(isOpen ? "replays of open claims" : "other replays");
  }

  #setTruth(truth: number): Promise<void> {
    this.#snapshot.unknowable += Math.max(0, this.#truth - truth);
    this.#truth = truth;
    return this.publish();
  }

  #spendOutside(): Promise<void> {
    return this.#setTruth(this.#truth - between(this.#world.random, 0, Math.max(0, Math.min(80, this.#truth))));
  }

  #topUp(): Promise<void> {
    return this.#setTruth(this.#truth + between(this.#world.random, 20, 200));
  }

  /** A new period begins, and the old one's operations no longer weigh on it. */
  #reset(): Promise<void> {
    for (const operation of this.#unbooked) operation.bookBy = undefined;
    return this.#setTruth(START);
  }

  async #read(): Promise<void> {
    this.#snapshot = { figure: this.#figure, readAt: this.#world.now(), unknowable: 0 };
  }
}

/** Runs histories side by side. Between rounds, `wait` moves the clock while no request is under way. */
export async function runHistories(
  world: World,
  count: number,
  rounds: number,
  wait: (ms: number) => Promise<void>,
): Promise<void> {
  const histories = Array.from(
    { length: count },
    (_, index) => new History(world, CONTRACTS[index % CONTRACTS.length] ?? "spend-left"),
  );
  async function playRound(history: History): Promise<void> {
    await history.publish();
    for (let steps = 0; steps < 8; steps++) await history.step();
  }
  for (let round = 1; round <= rounds; round++) {
    await Promise.all(histories.map(playRound));
    const isCheckDue = round % 4 === 0 || round === rounds;
    await wait(isCheckDue ? LAG_MS : world.random() * 0.6 * LAG_MS);
    if (isCheckDue) await Promise.all(histories.map((history) => history.checkWhatIsLeft()));
  }
}
