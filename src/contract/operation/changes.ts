import { distinctBy } from "../../values/collections.ts";
import type { Contract } from "../contract.ts";
import { ownName } from "../toolset.ts";
import type { Shapes, StoredShape } from "./shapes.ts";
import { balanceSubject, shapesOf } from "./shapes.ts";

/** Whether claims in this stored shape ought to count for the contract. */
function concerns(stored: StoredShape, { contract, current }: Shapes, served: readonly string[]): boolean {
  if (stored.contract === contract || current.some(({ subject }) => subject === stored.subject)) return true;
  // A contract that is gone and had the very same key may be this one, with its operation renamed too.
  const isKeyOfRemoved = stored.subject.startsWith("key") && !served.includes(stored.contract);
  return isKeyOfRemoved && current.some(({ fields }) => String(fields) === String(stored.fields));
}

function isFound(stored: StoredShape, { contract, current, former }: Shapes): boolean {
  // Another contract has its own paths for the same fields.
  const sameness = stored.contract === contract ? "id" : "layout";
  return [...current, ...former].some((shape) => shape[sameness] === stored[sameness]);
}

/**
 * The stored shapes that the contract neither looks in nor says to forget. While there is one, a repeat could pass.
 * `served` names all contracts.
 */
export function lostShapes(stored: StoredShape[], shapes: Shapes, served: readonly string[]): StoredShape[] {
  const lost = stored
    .filter((shape) => concerns(shape, shapes, served) && !shapes.forget.includes(shape.id))
    .filter((shape) => !isFound(shape, shapes));
  return distinctBy(lost, (shape) => shape.id);
}

/** What is stored once the contract has made a claim. A former shape is too, since its claims may be older than this list. */
export function withShapes(stored: StoredShape[], { current, former, forget }: Shapes): StoredShape[] {
  const isForgotten = ({ id }: StoredShape): boolean =>
    forget.includes(id) && !current.some((shape) => shape.id === id);
  const all = [...stored, ...current, ...former].filter((shape) => !isForgotten(shape));
  return distinctBy(all, (shape) => `${shape.contract} ${shape.id}`);
}

export function describeLoss({ id, subject, shards, fields }: StoredShape): string {
  const remedy = subject.startsWith("key")
    ? "To keep stopping their repeats, add that key to the operation's `formerly`, with its `name` and `shards`, and `{ field, schema }` for a field whose schema was another. Mark a field that was only renamed with `was`."
    : "To keep its holds, give the hold that `name`, and add the key and `shards` of that time to the operation's `formerly`.";
  const stored = `Claims were stored under the ${subject} (${fields.join("; ")}; shards: ${shards}), which the contract no longer has.`;
  return `${stored} ${remedy} To let them count no more, add "${id}" to \`forget\`.`;
}

/** Contracts that are served together must be able to see each other's claims and holds. */
export function disagreements(contracts: readonly Contract[]): string[] {
  const operating = contracts.filter(({ operation }) => operation);
  const subjectsOf = ({ operation }: Contract): string[] =>
    operation ? [`operation "${operation.name}"`, ...operation.holds.map(({ name }) => balanceSubject(name))] : [];
  const uses = operating.flatMap((contract) =>
    [`name "${ownName(contract)}"`, ...subjectsOf(contract)].map((subject) => ({ subject, contract })),
  );
  return [...Map.groupBy(uses, ({ subject }) => subject)].flatMap(([subject, group]) =>
    disagreementsOver(subject, [...new Set(group.map(({ contract }) => contract))]),
  );
}

function disagreementsOver(subject: string, contracts: Contract[]): string[] {
  if (contracts.length < 2) return [];
  if (new Set(contracts.map(({ operation }) => operation?.shards)).size > 1) {
    return [`Contracts that share the ${subject} must set the same \`shards\`.`];
  }
  const holds = contracts.flatMap(
    ({ operation }) => operation?.holds.filter(({ name }) => balanceSubject(name) === subject) ?? [],
  );
  if (new Set(holds.map(({ lagMs }) => lagMs)).size > 1) {
    return [`Contracts that share the ${subject} must give it the same \`lag\`.`];
  }
  const served = contracts.map(ownName);
  const current = contracts.flatMap((contract) => shapesOf(contract).current);
  const former = contracts.flatMap((contract) => shapesOf(contract).former);
  // Each must file where the others do. Looking there as well would not hold when two of them race.
  const differs = (contract: Contract): boolean =>
    lostShapes(current, { ...shapesOf(contract), former: [], forget: [] }, served).length > 0 ||
    lostShapes(former, shapesOf(contract), served).length > 0;
  if (!contracts.some(differs)) return [];
  const names = contracts.map((contract) => `${ownName(contract)}@${contract.version}`).join(" and ");
  return [
    `${names} key their claims or holds differently, so each could accept what the other has. Give them the same keys and holds, with the earlier key in \`formerly\`.`,
  ];
}
