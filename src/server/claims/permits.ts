import { LRUCache } from "lru-cache";
import type { Catalog } from "../../contract/catalog.ts";
import type { Contract } from "../../contract/contract.ts";
import { describeLoss } from "../../contract/operation/changes.ts";
import { shapesOf } from "../../contract/operation/shapes.ts";
import { ownName } from "../../contract/toolset.ts";
import { Problem } from "../../values/problem.ts";
import type { Access } from "../platform/env.ts";
import type { Filing } from "./filed-shapes.ts";
import { callRegister } from "./ledger-calls.ts";

const keyOf = ({ tenant }: Access, contract: Contract): string => `${tenant}/${ownName(contract)}@${contract.version}`;

/** Which contracts this isolate may claim for, by tenant. One is asked for once, since a ledger says when it has lapsed. */
export class Permits {
  readonly #filings = new LRUCache<string, Filing>({ max: 10_000 });
  readonly #served: string[];

  constructor({ contracts }: Catalog) {
    this.#served = contracts.map(ownName);
  }

  /** Throws if the contract could not find claims that are stored. */
  async filingFor(access: Access, contract: Contract): Promise<Filing> {
    const key = keyOf(access, contract);
    const known = this.#filings.get(key);
    if (known) return known;

    const shapes = shapesOf(contract);
    const answer = await callRegister(access, (register) => register.register(shapes, this.#served));
    if ("lost" in answer) throw new Problem("OPERATION_CHANGED", answer.lost.map(describeLoss).join(" "));
    const filing = { shapes: shapes.current.map(({ id }) => id), allowedAt: answer.allowedAt };
    this.#filings.set(key, filing);
    return filing;
  }

  forget(access: Access, contract: Contract): void {
    this.#filings.delete(keyOf(access, contract));
  }
}
