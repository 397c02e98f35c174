import { Decimal } from "../../values/decimal.ts";
import { type Row, replaceRows } from "../platform/bulk.ts";
import { JOURNAL_TABLE } from "../platform/journal.ts";
import { outboxTable } from "../platform/outbox.ts";
import type { Migration } from "../platform/sql-object.ts";
import { TEXTS_TABLE, TEXTS_TO_FORMAT_4 } from "../platform/texts.ts";
import { BALANCES_TABLE } from "./balances.ts";
import { ALIASES_TABLE } from "./claims.ts";
import { COMPLETED_HOLDS_TABLE, UNCONFIRMED } from "./completed-holds.ts";
import { SHAPE_TABLES } from "./filed-shapes.ts";
import { OPEN_HOLDS_TABLE } from "./open-holds.ts";
import { SHELVES_TABLE } from "./shelves.ts";

const FORMAT_1 = `
  CREATE TABLE claims (key TEXT PRIMARY KEY, token TEXT NOT NULL, status TEXT NOT NULL, created INTEGER NOT NULL,
    holds TEXT NOT NULL, retention INTEGER, expires INTEGER, settled INTEGER, outcome TEXT) WITHOUT ROWID;
  CREATE INDEX claims_by_expiry ON claims (expires) WHERE expires IS NOT NULL;
  CREATE TABLE balances (id TEXT PRIMARY KEY, held TEXT NOT NULL, shown TEXT NOT NULL, base TEXT NOT NULL, has_completed INTEGER NOT NULL) WITHOUT ROWID;
  CREATE TABLE completed (balance TEXT, token TEXT, hold TEXT NOT NULL, shown_at INTEGER NOT NULL, level TEXT, expires INTEGER, PRIMARY KEY (balance, token)) WITHOUT ROWID;
  ${TEXTS_TABLE}`;

/**
 * Balances are added up anew from the claims. Format 2 did not note whether it had been told that a hold was shown or
 * had guessed it, so no completed hold counts as confirmed. One that it had forgotten stays forgotten.
 */
function toFormat3(sql: SqlStorage): void {
  for (const { entry } of sql.exec<{ entry: string }>("SELECT entry FROM journal ORDER BY id").toArray()) {
    replaceRows(sql, "claims", JSON.parse(entry).claims ?? []);
  }
  sql.exec(`
    DELETE FROM journal;
    DROP TABLE balances;
    ${BALANCES_TABLE} ${OPEN_HOLDS_TABLE} ${COMPLETED_HOLDS_TABLE} ${ALIASES_TABLE} ${SHELVES_TABLE} ${SHAPE_TABLES}
    ALTER TABLE claims ADD COLUMN contract TEXT;
    ALTER TABLE claims ADD COLUMN caller TEXT;
    ALTER TABLE claims ADD COLUMN value TEXT;
    ALTER TABLE claims ADD COLUMN shelf INTEGER;
    ALTER TABLE claims ADD COLUMN aliases TEXT;

    CREATE TABLE old_holds AS
      SELECT each.value ->> 0 AS balance, each.value ->> 1 AS amount, claims.key AS claim, token, status, created, settled, expires
      FROM claims, json_each(holds) AS each WHERE status <> 'released';
    DELETE FROM old_holds WHERE status = 'completed'
      AND NOT EXISTS (SELECT 1 FROM completed WHERE balance = old_holds.balance AND token = old_holds.token);
    INSERT INTO open_holds SELECT balance, created, json_array(claim) FROM old_holds WHERE status = 'open';
    INSERT INTO completed_holds
      SELECT balance, token, claim, amount, settled, ${UNCONFIRMED}, expires FROM old_holds WHERE status = 'completed';
    UPDATE claims SET holds = (
      SELECT json_group_array(json_object('balance', each.value ->> 0, 'amount', each.value ->> 1)) FROM json_each(holds) AS each
    ) WHERE holds <> '[]';`);
  addUpBalances(sql);
  sql.exec("DROP TABLE old_holds; DROP TABLE completed;");
}

/** In JavaScript, because SQL would add the amounts as floats. */
function addUpBalances(sql: SqlStorage): void {
  const amounts = (status: string): string => `json_group_array(amount) FILTER (WHERE status = '${status}')`;
  const query = `SELECT balance, ${amounts("open")}, ${amounts("completed")} FROM old_holds GROUP BY balance`;
  for (const [id, ...lists] of sql.exec(query).raw<[string, string, string]>()) {
    const [open, completed] = lists.map((list) => Decimal.sum(JSON.parse(list)).toString());
    sql.exec("INSERT INTO balances VALUES (?, ?, ?, ?, 0, 0, '[]')", id, open, completed, completed);
  }
}

function toFormat4(sql: SqlStorage): void {
  for (const { entry } of sql.exec<{ entry: string }>("SELECT entry FROM journal ORDER BY id").toArray()) {
    for (const [table, rows] of Object.entries<Row[]>(JSON.parse(entry))) replaceRows(sql, table, rows);
  }
  sql.exec(`
    DELETE FROM journal;
    ALTER TABLE claims ADD COLUMN subject TEXT;
    CREATE INDEX claims_by_subject ON claims (subject) WHERE subject IS NOT NULL;
    ${TEXTS_TO_FORMAT_4} ${outboxTable("entries")}`);
}

export const LEDGER_MIGRATIONS: Migration[] = [FORMAT_1, JOURNAL_TABLE, toFormat3, toFormat4];
