import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";

function cellsOf(file) {
  const database = new DatabaseSync(file, { readBigInts: true });
  const tables = database.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").all();
  const rows = tables.flatMap(({ name }) => database.prepare(`SELECT * FROM "${name}"`).all());
  database.close();
  return rows.flatMap(Object.values).map((cell) => (cell instanceof Uint8Array ? Buffer.from(cell) : cell));
}

/** Of a stopped gate: the stores in whose rows or files this text stands. */
export function storesHolding(folder, text) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const holding = files.filter(({ parentPath, name }) => {
    if (/-(?:wal|shm)$/.test(name)) return false;
    const file = join(parentPath, name);
    const contents = name.endsWith(".sqlite") ? cellsOf(file) : [readFileSync(file)];
    return contents.some((content) => String(content).includes(text));
  });
  return [...new Set(holding.map(({ parentPath }) => /Assay\w+$|blobs/.exec(parentPath)?.[0] ?? parentPath))].sort();
}
