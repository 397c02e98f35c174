#!/usr/bin/env node
import contracts from "../contracts/index.ts";
import { runCli } from "./cli/main.ts";

// A reader such as `head` may close the pipe early.
process.stdout.on("error", () => {});
process.exitCode = await runCli(process.argv.slice(2), contracts);
