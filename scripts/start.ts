import { join } from "node:path";
import { ROOT } from "./lib/local-worker.ts";
import { serve } from "./lib/serve.ts";

const { url, key, persistTo } = await serve({ folder: join(ROOT, ".assay-state") });
const body = {
  output: { orderId: "ORD-1001", refundAmount: "25.00", reason: "damaged" },
  context: { actor: "customer-1", requestId: "request-1" },
};
const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

console.log(`Assay is serving at ${url}
Key: ${key}
Dashboard: ${url}/dashboard
State: ${persistTo} (delete it to start afresh)

Try it. A second time, it is blocked as a duplicate:

curl ${url}/v1/contracts/refund/validate -H ${quoted(`Authorization: Bearer ${key}`)} -d ${quoted(JSON.stringify(body))}
`);
