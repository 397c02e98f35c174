/** The files of a project whose one contract has an operation with these options. */
export const contractKeyedBy = (options) => ({
  "contracts/index.ts": `
    import { defineContract } from "assay-gate";
    import * as z from "zod";
    const schema = z.strictObject({ id: z.string(), note: z.string() });
    export default defineContract({ name: "pay", version: 1, schema, operation: { name: "pay", ${options} } });`,
});
