import { readFileSync } from "node:fs";
import { ROOT } from "../../scripts/lib/local-worker.ts";

/** The fenced blocks of one language in a page of the docs. */
export const blocksOf = (page, language) =>
  [...readFileSync(`${ROOT}/${page}`, "utf8").matchAll(/^```(\w+)\n(.*?)^```$/gms)]
    .filter((block) => block[1] === language)
    .map((block) => block[2]);

/** The TypeScript blocks that open with their file's name. */
export const filesOf = (...pages) =>
  Object.fromEntries(
    pages
      .flatMap((page) => blocksOf(page, "ts"))
      .flatMap(
        (code) =>
          /^\/\/ (\S+\.ts)\n/
            .exec(code)
            ?.slice(1)
            .map((name) => [name, code]) ?? [],
      ),
  );
