import { bareName } from "../../contract/catalog.ts";
import { sha256 } from "../../values/hash.ts";
import { isoTime } from "../../values/time.ts";
import type { Stores } from "../platform/env.ts";
import { earliest } from "../platform/sql-object.ts";
import type { Texts } from "../platform/texts.ts";
import { type Endpoint, endpointsOf } from "../webhooks/endpoints.ts";
import type { NamedEvent } from "../webhooks/event.ts";
import { callWebhooks } from "../webhooks/webhooks.ts";
import { AGE_INDEX, type ClaimPosition } from "./search.ts";

const REPORTED_AT_ONCE = 200;

type OpenClaim = ClaimPosition & { token: string; contract: string | null; [column: string]: string | number | null };

/** Reports each claim once, when it has been open for as long as an endpoint allows. */
export class OverdueClaims {
  readonly #sql: SqlStorage;
  readonly #texts: Texts;
  readonly #stores: Stores;

  constructor(sql: SqlStorage, texts: Texts, stores: Stores) {
    this.#sql = sql;
    this.#texts = texts;
    this.#stores = stores;
  }

  get #endpoints(): Endpoint[] {
    return endpointsOf(this.#stores, "claim.overdue");
  }

  /** When a claim that is taken now must be looked at, if ever. */
  dueAfter(now: number): number | undefined {
    return earliest(...this.#endpoints.map(({ claimOpenFor }) => now + claimOpenFor));
  }

  /** The journal must be filed. Says when there is next something to report. */
  async report(now: number): Promise<number | undefined> {
    return earliest(...(await Promise.all(this.#endpoints.map((endpoint) => this.#reportTo(endpoint, now)))));
  }

  async #reportTo({ url, claimOpenFor }: Endpoint, now: number): Promise<number | undefined> {
    const cursor = `overdue:${sha256(url)}`;
    const after: ClaimPosition = JSON.parse(this.#texts.get(cursor) ?? '{"created":0,"key":""}');
    this.#sql.exec(AGE_INDEX);
    const query = `SELECT created, key, token, contract FROM claims WHERE status = 'open' AND (created, key) > (?, ?)
      AND (expires IS NULL OR expires > ?) ORDER BY created, key LIMIT ?`;
    const open = this.#sql.exec<OpenClaim>(query, after.created, after.key, now, REPORTED_AT_ONCE + 1).toArray();
    const overdue = open.filter(({ created }) => created + claimOpenFor <= now).slice(0, REPORTED_AT_ONCE);
    const last = overdue.at(-1);
    if (last) {
      await callWebhooks(this.#stores, (webhooks) =>
        webhooks.add(overdue.map((claim) => this.#eventFor(claim, url, now))),
      );
      this.#texts.put(cursor, JSON.stringify({ created: last.created, key: last.key }), null);
    }
    const next = open[overdue.length];
    return next && next.created + claimOpenFor;
  }

  #eventFor({ key, token, created, contract }: OpenClaim, url: string, now: number): NamedEvent {
    const data = {
      tenant: this.#stores.tenant,
      contract: bareName(contract ?? ""),
      claimKey: key,
      verdictId: token,
      createdAt: isoTime(created),
    };
    return { name: token, url, event: { type: "claim.overdue", timestamp: isoTime(now), data } };
  }
}
