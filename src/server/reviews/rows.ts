import { searchable } from "./gist.ts";
import type { FoundReviews, ReviewSearch, ReviewSummary } from "./stored-review.ts";

export type ReviewRow = Omit<ReviewSummary, "rules" | "history" | "gist"> & {
  rules: string;
  history: string;
  gist: string | null;
  attempt: number;
  intent: string | null;
  owner: string | null;
  lease_until: number;
  caller: string | null;
  subjects: string;
};

export function summaryOf({
  position,
  id,
  contract,
  shards,
  rules,
  status,
  created,
  history,
  gist,
}: ReviewRow): ReviewSummary {
  const parsed = {
    rules: JSON.parse(rules),
    history: JSON.parse(history),
    gist: JSON.parse(gist ?? "null") ?? undefined,
  };
  return { position, id, contract, shards, status, created, ...parsed };
}

const MAX_WORDS = 10;

/** Oldest first. */
export function searchReviews(
  sql: SqlStorage,
  { status, contract, search = "", after, limit }: ReviewSearch,
): FoundReviews {
  const words = searchable(search).split(/\s+/).filter(Boolean).slice(0, MAX_WORDS);
  const hasWord = "AND instr(id || ' ' || contract || ' ' || lower(rules) || coalesce(words, ''), ?)";
  const matching = `FROM reviews WHERE status = ? ${words.map(() => hasWord).join(" ")}`;
  const counting = `SELECT substr(contract, 1, instr(contract, '@') - 1) AS name, count(*) ${matching} GROUP BY name`;
  const listing = `SELECT * ${matching} AND position > ? AND instr(contract, ?) = 1 ORDER BY position LIMIT ?`;
  const rows = sql.exec<ReviewRow>(listing, status, ...words, after, contract ? `${contract}@` : "", limit);
  return {
    page: rows.toArray().map(summaryOf),
    counts: Object.fromEntries(sql.exec(counting, status, ...words).raw<[string, number]>()),
  };
}
