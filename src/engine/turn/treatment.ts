import type { Reach } from "../../contract/describe.ts";

/** What the caller's request asks of the model. */
export interface Offer {
  tools: string[];
  /** "call" stands for any demand that a tool be called. */
  choice: "auto" | "none" | "call";
  asksForJson: boolean;
  followsResult: boolean;
}

/** What the proxy and the middleware do with the model's reply. */
export interface Treatment {
  judgesCalls: boolean;
  /** The reply must be the contract's answer, so a text is judged as one and cannot pass as talk. */
  needsAnswer: boolean;
  /** A text may be talk, but one that holds JSON is judged as the answer. */
  mayAnswer: boolean;
  /** Text is not passed on as it comes. */
  holdsText: boolean;
  needsMessages: boolean;
  privatePaths: string[];
}

function judging({ tool, tools }: Reach, offer: Offer): Pick<Treatment, "judgesCalls" | "needsAnswer"> {
  const { choice, asksForJson, followsResult } = offer;
  const offersTools = offer.tools.length > 0;
  if (tools) return { judgesCalls: true, needsAnswer: false };
  if (tool !== undefined) {
    const isExtraction = choice === "auto" && !offersTools && !followsResult;
    return { judgesCalls: true, needsAnswer: choice === "call" || isExtraction };
  }
  // Where the answer is to be JSON text, calls are only steps towards it. Otherwise a call is the answer.
  if (asksForJson && offersTools) return { judgesCalls: false, needsAnswer: true };
  return { judgesCalls: true, needsAnswer: !offersTools || !followsResult };
}

export function treatmentOf(reach: Reach, offer: Offer): Treatment {
  const { judgesCalls, needsAnswer } = judging(reach, offer);
  const mayAnswer = reach.tools === undefined && reach.tool === undefined;
  return {
    judgesCalls,
    needsAnswer,
    mayAnswer,
    holdsText: needsAnswer || mayAnswer || reach.private.length > 0,
    needsMessages: reach.readsConversation || reach.tools !== undefined || reach.tool !== undefined,
    privatePaths: reach.private,
  };
}
