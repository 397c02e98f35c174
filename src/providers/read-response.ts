import { isObject } from "../values/json.ts";
import { anthropic } from "./anthropic.ts";
import { bedrock } from "./bedrock.ts";
import { errorEnding } from "./errors.ts";
import { gemini } from "./gemini.ts";
import { geminiInteractions } from "./gemini-interactions.ts";
import { ollama } from "./ollama.ts";
import { openAiChat } from "./openai-chat.ts";
import { openAiResponses } from "./openai-responses.ts";
import type { Feedback } from "./provider.ts";
import { type Body, type Choice, type Ending, textOf } from "./provider.ts";
import { workersAi } from "./workers-ai.ts";

// Ollama comes before Workers AI: both use `response`.
const PROVIDERS = [openAiResponses, openAiChat, anthropic, geminiInteractions, gemini, bedrock, ollama, workersAi];

export interface Reading {
  model: string | undefined;
  /** False for an error or an unknown format, whose one choice is empty whatever the body holds. */
  isRead: boolean;
  choices: [Choice, ...Choice[]];
  /** The messages, in the provider's own shape, that ask the model again. */
  followUp(feedback: Feedback): Body[];
}

const NOTHING_GENERATED: Ending = { state: "incomplete", advice: "same", reason: "no choices" };
const UNRECOGNISED: Ending = { state: "failed", advice: "change", reason: "not a known response format" };

/** The REST API of Workers AI wraps the body in `result`. */
const unwrapResult = (body: Body): Body => (isObject(body.result) && body.success !== false ? body.result : body);

/** Reads any provider's response body. What is not recognised has failed. */
export function readResponse(response: unknown, httpStatus?: number): Reading {
  const body = isObject(response) ? unwrapResult(response) : {};
  const model = textOf(body.model) ?? textOf(body.modelVersion);
  const failure = errorEnding(body, httpStatus);
  if (failure) return withoutAnswer(model, failure);
  const provider = PROVIDERS.find(({ recognises }) => recognises(body));
  if (!provider) return withoutAnswer(model, UNRECOGNISED);
  const [first, ...rest] = provider.choices(body);
  if (!first) return withoutAnswer(model, NOTHING_GENERATED);
  return {
    model,
    isRead: true,
    choices: [first, ...rest],
    followUp: (feedback) => provider.followUp(body, first, feedback),
  };
}

function withoutAnswer(model: string | undefined, ending: Ending): Reading {
  return { model, isRead: false, choices: [{ ending, content: "", toolCalls: [] }], followUp: () => [] };
}
