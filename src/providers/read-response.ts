import { isObject } from "../values/json.ts";
import { anthropic } from "./anthropic.ts";
import { bedrock } from "./bedrock.ts";
import { errorEnding } from "./errors.ts";
import { gemini } from "./gemini.ts";
import { ollama } from "./ollama.ts";
import { openAiChat } from "./openai-chat.ts";
import { openAiResponses } from "./openai-responses.ts";
import { type Body, type Choice, type Ending, textOf } from "./provider.ts";
import { workersAi } from "./workers-ai.ts";

// Ollama comes before Workers AI: both use `response`.
const PROVIDERS = [openAiResponses, openAiChat, anthropic, gemini, bedrock, ollama, workersAi];

export interface Reading {
  model: string | undefined;
  choices: [Choice, ...Choice[]];
  /** The messages, in the provider's own shape, that ask the model again. */
  followUp(feedback: string): Body[];
}

const NOTHING_GENERATED: Ending = { state: "incomplete", advice: "same", reason: "no choices" };
const UNRECOGNISED: Ending = { state: "failed", advice: "change", reason: "not a known response format" };

/** The REST API of Workers AI wraps the body in `result`. */
const unwrapResult = (body: Body): Body => (isObject(body.result) && body.success !== false ? body.result : body);

/** Reads any provider's response body. What is not recognised has failed. */
export function readResponse(response: unknown, httpStatus?: number): Reading {
  const body = isObject(response) ? unwrapResult(response) : {};
  const model = textOf(body.model) ?? textOf(body.modelVersion);
  const provider = PROVIDERS.find(({ recognises }) => recognises(body));
  const failure = errorEnding(body, httpStatus) ?? (provider ? undefined : UNRECOGNISED);
  const [first, ...rest] = failure ? [] : (provider?.choices(body) ?? []);
  return {
    model,
    choices: [first ?? { ending: failure ?? NOTHING_GENERATED, content: "", toolCalls: [] }, ...rest],
    followUp: (feedback) => (first && provider?.followUp(body, first, feedback)) ?? [],
  };
}
