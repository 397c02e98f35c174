import { existsSync, writeFileSync } from "node:fs";
import * as z from "zod";
import type { Catalog } from "../contract/catalog.ts";
import type { Contract } from "../contract/contract.ts";
import { describeLoss, lostShapes, withShapes } from "../contract/operation/changes.ts";
import type { StoredShape } from "../contract/operation/shapes.ts";
import { shapesOf, storedShapeSchema } from "../contract/operation/shapes.ts";
import { ownName } from "../contract/toolset.ts";
import { readText } from "./files.ts";
import { Misuse } from "./misuse.ts";

/** How the deployed contracts key their claims. The gate keeps the same, but only a deployed gate can be asked. */
export const OPERATIONS_FILE = "assay-operations.json";

async function readShapes(): Promise<StoredShape[]> {
  if (!existsSync(OPERATIONS_FILE)) return [];
  const text = await readText(OPERATIONS_FILE);
  try {
    return z.array(storedShapeSchema).parse(JSON.parse(text));
  } catch {
    throw new Misuse(
      `${OPERATIONS_FILE} is not as \`assay operations --record\` wrote it. Restore it from version control.`,
    );
  }
}

const operating = ({ contracts }: Catalog): Contract[] => contracts.filter(({ operation }) => operation);

/** One warning for each recorded key or balance that the contracts could no longer find. */
export async function operationChanges(catalog: Catalog): Promise<string[]> {
  const stored = await readShapes();
  const served = catalog.contracts.map(ownName);
  return operating(catalog).flatMap((contract) => {
    const lost = lostShapes(stored, shapesOf(contract), served);
    return lost.map(
      (shape) => `${ownName(contract)}@${contract.version}: the gate will refuse to accept. ${describeLoss(shape)}`,
    );
  });
}

export async function recordOperations(catalog: Catalog): Promise<void> {
  const shapes = operating(catalog)
    .map(shapesOf)
    .reduce(withShapes, await readShapes());
  writeFileSync(OPERATIONS_FILE, `${JSON.stringify(shapes, null, 2)}\n`);
}
