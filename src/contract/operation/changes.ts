import { groupBy } from "../../values/collections.ts";
import type { Contract } from "../contract.ts";
import type { Shapes, StoredShape } from "./shapes.ts";
import { shapesOf } from "./shapes.ts";

/** Whether claims in this stored shape ought to count for the contract. */
function concerns(stored: StoredShape, contractName: string, { current }: Shapes): boolean {
  return stored.contract === contractName || current.some(({ subject }) => subject === stored.subject);
}

function isFound(stored: StoredShape, contractName: string, { current, former }: Shapes): boolean {
  // Another contract has its own paths for the same fields.
  const sameness = stored.contract === contractName ? "id" : "layout";
  return [...current, ...former].some((shape) => shape[sameness] === stored[sameness]);
}

/** The stored shapes that the contract neither looks in nor says to forget. While there is one, a repeat could pass. */
export function lostShapes(stored: StoredShape[], contractName: string, shapes: Shapes): StoredShape[] {
  return stored
    .filter((shape) => concerns(shape, contractName, shapes) && !shapes.forget.includes(shape.id))
    .filter((shape) => !isFound(shape, contractName, shapes));
}

/** What is stored once the contract has made a claim. */
export function withShapes(stored: StoredShape[], { current, forget }: Shapes): StoredShape[] {
  const isStored = ({ id, contract }: StoredShape): boolean =>
    stored.some((shape) => shape.id === id && shape.contract === contract);
  const isForgotten = ({ id }: StoredShape): boolean =>
    forget.includes(id) && !current.some((shape) => shape.id === id);
  return [...stored.filter((shape) => !isForgotten(shape)), ...current.filter((shape) => !isStored(shape))];
}

export function describeLoss({ id, subject, shards, fields }: StoredShape): string {
  const remedy = subject.startsWith("key")
    ? "To keep stopping their repeats, add that key to the operation's `formerly`, or mark a field that was only renamed with `was`."
    : "To keep its holds, give the hold that `name`, and add the key of that time to the operation's `formerly`.";
  const stored = `Claims were stored under the ${subject} (${fields.join("; ")}; shards: ${shards}), which the contract no longer has.`;
  return `${stored} ${remedy} To let them count no more, add "${id}" to \`forget\`.`;
}

/** Contracts that are served together must be able to see each other's claims and holds. */
export function disagreements(contracts: readonly Contract[]): string[] {
  const operating = contracts.filter(({ operation }) => operation);
  const subjectsOf = ({ operation }: Contract): string[] =>
    operation ? [`operation "${operation.name}"`, ...operation.holds.map(({ name }) => `balance "${name}"`)] : [];
  const uses = operating.flatMap((contract) =>
    [`name "${contract.name}"`, ...subjectsOf(contract)].map((subject) => ({ subject, contract })),
  );
  return [...groupBy(uses, ({ subject }) => subject)].flatMap(([subject, group]) =>
    disagreementsOver(subject, [...new Set(group.map(({ contract }) => contract))]),
  );
}

function disagreementsOver(subject: string, contracts: Contract[]): string[] {
  if (contracts.length < 2) return [];
  if (new Set(contracts.map(({ operation }) => operation?.shards)).size > 1) {
    return [`Contracts that share the ${subject} must set the same \`shards\`.`];
  }
  const filed = contracts.flatMap((contract) => shapesOf(contract).current);
  // Each must file where the others do. Looking there as well would not hold when two of them race.
  const differs = (contract: Contract): boolean =>
    lostShapes(filed, contract.name, { ...shapesOf(contract), former: [], forget: [] }).length > 0;
  if (!contracts.some(differs)) return [];
  const names = contracts.map(({ name, version }) => `${name}@${version}`).join(" and ");
  return [
    `${names} key their claims or holds differently, so each could accept what the other has. Give them the same keys and holds, with the earlier key in \`formerly\`.`,
  ];
}
