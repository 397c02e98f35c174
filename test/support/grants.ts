import { unique } from "./gate.ts";

/** A request for the contract "grant": PASS up to 500, ESCALATE above, and BLOCK at 0. */
export const grant = (amount, { person = "someone", note, number = unique(), ...more } = {}) => ({
  output: { number, amount, note },
  context: { person },
  ...more,
});
