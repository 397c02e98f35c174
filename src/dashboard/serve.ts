import type { Hono } from "hono";
import type { Env } from "../server/platform/env.ts";
import { SCRIPT, STYLES } from "./assets.generated.ts";

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Assay</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="dashboard.css">
<script type="module" src="dashboard.js"></script>
<body></body>
</html>`;

const FILES = [
  { path: "/dashboard", type: "text/html", text: PAGE },
  { path: "/dashboard.css", type: "text/css", text: STYLES },
  { path: "/dashboard.js", type: "text/javascript", text: SCRIPT },
];

// Model output is shown here, so the page may load and reach nothing but this gate.
const HEADERS = {
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cache-control": "no-cache",
};

/** The shell is public and holds no data. What it shows comes from the API, with the user's key. */
export function serveDashboard(app: Hono<{ Bindings: Env }>): void {
  for (const { path, type, text } of FILES) {
    app.get(path, (c) => c.body(text, 200, { ...HEADERS, "content-type": `${type}; charset=utf-8` }));
  }
}
