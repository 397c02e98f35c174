import { LIMITS } from "../../values/limits.ts";
import type { Flaw, FlawListener } from "../../values/parse-json.ts";
import { parseJson } from "../../values/parse-json.ts";
import type { Step } from "../../values/pointer.ts";
import { Problem } from "../../values/problem.ts";
import type { CheckedRequest } from "./request.ts";
import { checkRequest, flawProblem, isCallersFlaw } from "./request.ts";

/** Room for the request and a provider's envelope around an output that is nested to the limit. */
const MAX_BODY_NESTING = LIMITS.nesting + 16;

export interface RequestBody {
  body: unknown;
  /** The gravest flaw of each request in the body: by its index in a list, or else under `undefined`. */
  flaws: Map<Step | undefined, Flaw>;
}

/**
 * Parses a body that holds requests: at its root, under the key `within`, or (`isList`) in a list under that key.
 * A flaw outside them fails the whole body.
 */
export function parseBody(text: string, within?: string, isList = false): RequestBody {
  const keyDepth = within === undefined ? 0 : 1;
  const depth = isList ? keyDepth + 1 : keyDepth;
  const flaws = new Map<Step | undefined, Flaw>();

  const noteFlaw: FlawListener = (code, steps) => {
    const isOutside = within !== undefined && (steps[0] !== within || steps.length <= depth);
    if (isOutside) throw flawProblem({ code, steps: [...steps] });
    const item = isList ? steps[1] : undefined;
    const known = flaws.get(item);
    const flaw = { code, steps: steps.slice(depth) };
    if (!known || (isCallersFlaw(flaw) && !isCallersFlaw(known))) flaws.set(item, flaw);
  };

  const body = parseJson(text, noteFlaw, MAX_BODY_NESTING);
  if (body === undefined) throw new Problem("INVALID_REQUEST", "The body is not JSON.");
  return { body, flaws };
}

export function parseRequest(text: string): CheckedRequest {
  const { body, flaws } = parseBody(text);
  return checkRequest(body, flaws.get(undefined));
}
