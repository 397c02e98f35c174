import type { Client } from "../../src/client/index.ts";
import { KEY } from "./load.ts";
import type { atEachSize, Row } from "./sizes.ts";

/** What the measurements of routes share. */
export interface Bench {
  client: Client;
  table: Record<string, Row>;
  /** Prepares a request. Sending it throws if the answer's start lacks `expected`, or by default if it is a problem. */
  sender(method: string, path: string, body?: unknown, expected?: string): () => Promise<void>;
  /** Times some work at each size, as a row of the table. */
  add(name: string, prepare: Parameters<typeof atEachSize>[0]): Promise<void>;
}

export function senderTo(url: string): Bench["sender"] {
  return (method, path, body, expected) => {
    const text = JSON.stringify(body);
    const headers = new Headers(
      /openai|anthropic/.test(path) ? { "assay-key": KEY } : { authorization: `Bearer ${KEY}` },
    );
    return async () => {
      const response = await fetch(url + path, { method, body: text, headers });
      const answer = await response.text();
      const hasExpected = answer.slice(0, 400).includes(expected ?? '"');
      const isProblem = expected === undefined && answer.includes("urn:assay:problem");
      if (!hasExpected || isProblem) throw new Error(`${path} answered ${answer.slice(0, 600)}`);
    };
  };
}
