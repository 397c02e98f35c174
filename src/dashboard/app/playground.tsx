import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ValidationRequest } from "../../engine/request/request.ts";
import type { Verdict } from "../../engine/verdict/verdict.ts";
import { resemblance } from "../../providers/resemblance.ts";
import { parseJson, parseJsonOrThrow } from "../../values/parse-json.ts";
import { call, useAction, type View } from "./api.ts";
import { Alert, Badge, Card, Empty, TextField } from "./parts.tsx";
import { VerdictDetails } from "./verdict.tsx";

function answerFrom(text: string, isToolset: boolean): ValidationRequest {
  if (resemblance(parseJson(text, () => {})) === "certain") return { response: parseJsonOrThrow(text) };
  return isToolset ? { messages: parseJsonOrThrow(text) as object[] } : { output: text };
}

export function PlaygroundView({ contract }: View): JSX.Element {
  const [output, setOutput] = useState("");
  const [source, setSource] = useState("");
  const [context, setContext] = useState("");
  const [result, setResult] = useState<{ request: ValidationRequest; verdict: Verdict }>();
  const { run, error, isBusy } = useAction();

  async function check(): Promise<void> {
    setResult(undefined);
    const answer = answerFrom(output, contract.tools !== undefined);
    const request = {
      ...answer,
      source: source || undefined,
      context: parseJsonOrThrow(context.trim() || "{}") as ValidationRequest["context"],
      dryRun: true,
    };
    const verdict = await call<Verdict>("POST", `/v1/contracts/${contract.name}@${contract.version}/validate`, request);
    setResult({ request, verdict });
  }

  return (
    <div class="grid">
      <Card title="Try an output" aside="A dry run: nothing is claimed or counted">
        <div class="form">
          <TextField
            label="Output"
            rows={8}
            value={output}
            onInput={setOutput}
            placeholder={`${contract.tools ? "A list of messages" : "The model's text"}, or the provider's whole response`}
          />
          <TextField
            label="Source"
            rows={8}
            value={source}
            onInput={setSource}
            placeholder="The text that the model read"
          />
          <TextField label="Context" rows={2} value={context} onInput={setContext} placeholder='{"locale": "de-DE"}' />
          <div class="toolbar">
            <button type="button" class="primary" disabled={isBusy} onClick={() => run(check)}>
              Check
            </button>
          </div>
          <Alert text={error} />
        </div>
      </Card>
      <Card title="Verdict" aside={result && <Badge tone={result.verdict.decision}>{result.verdict.decision}</Badge>}>
        {result ? (
          <VerdictDetails {...result} />
        ) : (
          <Empty>Findings show on their fields, and evidence in the source.</Empty>
        )}
      </Card>
    </div>
  );
}
