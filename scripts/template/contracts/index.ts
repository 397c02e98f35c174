import expense from "./expense.ts";

export default [expense];
