#!/usr/bin/env node
// The project's own wrangler, on a Node that it supports.
import { runScript, wrangler } from "./modern-node.js";

runScript(wrangler, process.argv.slice(2));
