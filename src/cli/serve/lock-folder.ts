import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";

/** Kept, because a database that is collected gives up its lock. */
const held: DatabaseSync[] = [];

/** False if another process has the folder. The system frees the lock however this one ends, so it is never stale. */
export function lockFolder(folder: string): boolean {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const lock = new DatabaseSync(join(folder, "lock"));
  try {
    lock.exec("BEGIN EXCLUSIVE");
  } catch {
    return false;
  }
  held.push(lock);
  return true;
}
