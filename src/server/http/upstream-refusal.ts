/** An upstream's own error, passed on so that the caller's SDK handles it as it always does. */
export class UpstreamRefusal extends Error {
  readonly status: number;
  readonly body: string;
  readonly headers: [string, string][];

  constructor(status: number, body: string, headers: [string, string][]) {
    super(`The upstream answered ${status}.`);
    this.status = status;
    this.body = body;
    this.headers = headers;
  }

  toResponse(): Response {
    return new Response(this.body, { status: this.status, headers: this.headers });
  }
}
