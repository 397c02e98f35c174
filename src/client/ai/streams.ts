import { type Content, isOwnCall, isSigned, type Result, type Wrapping } from "./results.ts";

export type Streamed = Awaited<ReturnType<Wrapping["doStream"]>>;
export type StreamPart = Streamed["stream"] extends ReadableStream<infer Part> ? Part : never;
type Written = Extract<Content, { type: "text" | "reasoning" }>;

/** A finished part, as the stream parts that would have carried it. */
function asStreamParts(part: Content): StreamPart[] {
  const id = crypto.randomUUID();
  if (part.type !== "text" && part.type !== "reasoning") return [part];
  const { type, text: delta, providerMetadata } = part;
  return [
    { type: `${type}-start`, id, providerMetadata },
    { type: `${type}-delta`, id, delta },
    { type: `${type}-end`, id, providerMetadata },
  ];
}

export interface Passing {
  /** Undefined if text is held. */
  emit: ((parts: StreamPart[]) => void) | undefined;
  followsHidden: boolean;
}

export interface Collected {
  result: Result;
  /** How many parts of its content have gone to the caller. */
  passed: number;
}

/** Reads one attempt's stream to its end. Text goes on as it comes, with what came before it, until the first call. */
export async function collect(
  { stream, request, response }: Streamed,
  { emit, followsHidden }: Passing,
): Promise<Collected> {
  const content: Content[] = [];
  const open = new Map<string, Written>();
  const live = new Set<string>();
  let result: Partial<Result> = { request, response, warnings: [] };
  let passed = 0;

  function startText(id: string): void {
    if (!emit || content.some(isOwnCall)) return;
    const waiting = content.slice(passed).filter((part) => !(followsHidden && isSigned(part)));
    emit(waiting.flatMap(asStreamParts));
    passed = content.length + 1;
    live.add(id);
  }

  function write(part: Extract<StreamPart, { type: `${Written["type"]}-${"start" | "delta" | "end"}` }>): void {
    const type = part.type.startsWith("text") ? "text" : "reasoning";
    const key = `${type} ${part.id}`;
    if (part.type === "text-start") startText(key);
    if (part.type.endsWith("-start")) {
      open.set(key, { type, text: "" });
      content.push(open.get(key) as Written);
    }
    const written = open.get(key) as Written;
    if ("delta" in part) written.text += part.delta;
    written.providerMetadata = part.providerMetadata ?? written.providerMetadata;
    if (live.has(key)) emit?.([part]);
  }

  for await (const part of stream) {
    switch (part.type) {
      case "error":
        throw part.error;
      case "stream-start":
        result.warnings = part.warnings;
        break;
      case "response-metadata":
        result.response = { ...result.response, id: part.id, modelId: part.modelId, timestamp: part.timestamp };
        break;
      case "finish":
        result = { ...result, ...part };
        break;
      case "text-start":
      case "text-delta":
      case "text-end":
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end":
        write(part);
        break;
      case "ping":
        break;
      // These show what has not been judged.
      case "tool-input-start":
      case "tool-input-delta":
      case "tool-input-end":
      case "raw":
        break;
      default:
        content.push(part);
    }
  }
  if (!result.finishReason) throw new Error("The model's stream closed before its end.");
  return { result: { ...result, content } as Result, passed };
}

/** All that the caller has not yet been sent of a result. */
export function closingParts({ content, response, finishReason, usage, providerMetadata }: Result): StreamPart[] {
  return [
    ...content.flatMap(asStreamParts),
    { type: "response-metadata", id: response?.id, modelId: response?.modelId, timestamp: response?.timestamp },
    { type: "finish", finishReason, usage, providerMetadata },
  ];
}
