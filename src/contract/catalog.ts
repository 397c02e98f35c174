import { Problem } from "../values/problem.ts";
import { type Contract, ContractError } from "./contract.ts";
import { disagreements } from "./operation/changes.ts";
import type { RecordSource } from "./record-source.ts";
import type { Served } from "./toolset.ts";
import { contractsIn } from "./toolset.ts";

/** The contracts and toolsets that one gate serves, checked against each other. */
export class Catalog {
  readonly served: readonly Served[];
  /** With those of every toolset. */
  readonly contracts: readonly Contract[];
  readonly #byName = new Map<string, Served>();
  readonly #recordSources = new Map<string, RecordSource>();

  constructor(served: readonly Served[]) {
    const contracts = served.flatMap(contractsIn);
    this.served = served;
    this.contracts = contracts;
    const mistakes = disagreements(contracts);
    for (const [name, versions] of Map.groupBy(served, (each) => each.name)) {
      const marked = versions.filter(({ isDefault }) => isDefault);
      if (marked.length > 1) mistakes.push(`"${name}" has more than one default version.`);
      const lowest = versions.reduce((a, b) => (a.version <= b.version ? a : b));
      this.#byName.set(name, marked[0] ?? lowest);
      for (const version of versions) {
        if (this.#byName.has(versionedName(version))) mistakes.push(`"${versionedName(version)}" is defined twice.`);
        this.#byName.set(versionedName(version), version);
      }
    }
    for (const { recordSource } of contracts.flatMap(({ references }) => references)) {
      if (recordSource.results) continue;
      const known = this.#recordSources.get(recordSource.kind) ?? recordSource;
      if (known !== recordSource)
        mistakes.push(`Two sources have the kind "${recordSource.kind}". Define it once and import it.`);
      this.#recordSources.set(recordSource.kind, known);
    }
    if (mistakes.length > 0) throw new ContractError("The contracts", [...new Set(mistakes)]);
  }

  /** `name` for the default version, or `name@2`. */
  find(name: string): Served {
    const served = this.#byName.get(name);
    if (served) return served;
    const known = this.served.slice(0, 20).map(versionedName).join(", ") + (this.served.length > 20 ? ", …" : "");
    throw new Problem(
      "UNKNOWN_CONTRACT",
      `There is no contract ${JSON.stringify(name.slice(0, 100))}. Known: ${known}.`,
    );
  }

  versionsOf(name: string): Contract[] {
    const { name: bare } = this.find(name);
    return this.contracts.filter((contract) => contract.name === bare);
  }

  recordSource(kind: string): RecordSource {
    const recordSource = this.#recordSources.get(kind);
    if (recordSource) return recordSource;
    const known = [...this.#recordSources.keys()].join(", ") || "none";
    throw new Problem(
      "NOT_FOUND",
      `No contract refers to ${JSON.stringify(kind.slice(0, 100))}. Known kinds: ${known}.`,
    );
  }
}

export function versionedName({ name, version }: { name: string; version: number }): string {
  return `${name}@${version}`;
}

export const bareName = (versioned: string): string => versioned.split("@")[0] ?? "";
