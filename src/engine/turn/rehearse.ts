import { Decimal } from "../../values/decimal.ts";
import { duplicate, insufficientBalance, possibleDuplicate } from "../operation/findings.ts";
import type { Operation } from "../operation/operation.ts";
import type { Judgement } from "../verdict/conclude.ts";
import { hidePrivateInFindings } from "../verdict/privacy.ts";
import { type Finding, isAccepted, stoppedBy } from "../verdict/verdict.ts";

/** For a dry run, which asks no ledger: what the calls of one turn would do to each other there. */
export function rehearse<Each extends Judgement>(judgements: Each[]): Each[] {
  const takenBy = new Map<string, string>();
  const likeOf = new Map<string, string>();
  const held = new Map<string, Decimal>();

  function obstacleTo({ key, aliases, likenesses, holds }: Operation): Finding | undefined {
    const repeated = [key, ...aliases].map((each) => takenBy.get(each)).find(Boolean);
    if (repeated) return duplicate(repeated);
    for (const placed of holds) {
      const { kept, remaining } = placed.hold;
      const left = Decimal.of(remaining).minus(held.get(kept.balance) ?? 0);
      if (left.lt(kept.amount)) return insufficientBalance(placed, left.toString(), []);
    }
    const alike = likenesses.map((each) => likeOf.get(each)).find(Boolean);
    return alike ? possibleDuplicate([], alike) : undefined;
  }

  function take({ key, aliases, likenesses, holds }: Operation, verdictId: string): void {
    for (const each of [key, ...aliases]) takenBy.set(each, verdictId);
    for (const each of likenesses) likeOf.set(each, verdictId);
    for (const { kept } of holds.map(({ hold }) => hold)) {
      held.set(kept.balance, Decimal.of(kept.amount).plus(held.get(kept.balance) ?? 0));
    }
  }

  return judgements.map((judgement) => {
    const { operation, verdict, job } = judgement;
    if (!operation || !isAccepted(verdict)) return judgement;
    const obstacle = obstacleTo(operation);
    if (obstacle) return { ...judgement, verdict: stoppedBy(verdict, hidePrivateInFindings(job.contract, [obstacle])) };
    take(operation, verdict.id);
    return judgement;
  });
}
