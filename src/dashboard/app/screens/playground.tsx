import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ValidationRequest } from "../../../engine/request/request.ts";
import type { Verdict } from "../../../engine/verdict/verdict.ts";
import { type SchemaNode, Shape } from "../../../schema/shape.ts";
import { stringifyJson } from "../../../values/json.ts";
import { blankFor } from "../form/values.ts";
import { type ContractView, call, useAction, useApi } from "../kit/api.ts";
import { useDraft } from "../kit/draft.ts";
import { TextField } from "../kit/fields.tsx";
import { Alert, Card, Empty, Status } from "../kit/parts.tsx";
import { VerdictDetails } from "../verdict/details.tsx";
import { type Pasted, pastedFrom, requestFrom } from "./playground-request.ts";

/** The contract's own example, or else an output in the form of its schema. */
function useExample({ base, contract }: ContractView): Pasted {
  const { data } = useApi<{ example?: ValidationRequest }>(`${base}/example`, { isFixed: true });
  const { data: schema } = useApi<SchemaNode>(`${base}/schema`, {
    isFixed: true,
    isWanted: data !== undefined && !data.example,
  });
  if (data?.example || !schema) return pastedFrom(data?.example ?? {});
  const [tool] = contract.tools ?? [];
  if (tool === undefined) return pastedFrom({ output: blankFor(Shape.of(schema)) });
  const turn = [{ type: "tool_use", id: "call-1", name: tool, input: blankFor(Shape.of(schema[tool] as SchemaNode)) }];
  return pastedFrom({
    messages: [
      { role: "user", content: "" },
      { role: "assistant", content: turn },
    ],
  });
}

export function PlaygroundScreen(view: ContractView): JSX.Element {
  const { name, version } = view.contract;
  const example = useExample(view);
  // One draft for all contracts, so that the same paste can be tried with another.
  const [draft, change] = useDraft<{ pasted?: Pasted }>("playground", {});
  const pasted = draft.pasted ?? example;
  const [result, setResult] = useState<{ of: string; request: ValidationRequest; verdict: Verdict }>();
  const { run, error, isBusy } = useAction();
  const current = result?.of === stringifyJson(pasted) ? result : undefined;

  async function check(): Promise<void> {
    setResult(undefined);
    const request = await requestFrom(pasted);
    const verdict = await call<Verdict>("POST", `/v1/contracts/${name}@${version}/validate`, request);
    setResult({ of: stringifyJson(pasted), request, verdict });
  }

  async function load(file: File | undefined): Promise<void> {
    if (/^image\/|\/pdf$/.test(file?.type ?? ""))
      throw new Error("Source takes text, or the output of OCR. For a PDF, use assay check.");
    if (file) change({ pasted: { ...pasted, source: await file.text() } });
  }

  const field = (key: keyof Pasted, label: string, rows: number, placeholder: string): JSX.Element => (
    <TextField
      {...{ label, rows, placeholder }}
      value={pasted[key]}
      onInput={(text) => change({ pasted: { ...pasted, [key]: text } })}
    />
  );
  return (
    <div class="grid">
      <Card title="Try an output" aside="A dry run: nothing is claimed or counted">
        <div class="form">
          <Alert text={error} />
          <div class="toolbar">
            <button type="button" class="primary" disabled={isBusy} onClick={() => run(check)}>
              Check
            </button>
            {draft.pasted && (
              <button type="button" onClick={() => change({ pasted: undefined })}>
                Replace with the example
              </button>
            )}
          </div>
          {field("output", "Output", pasted.output ? 8 : 2, "The model's text, or the provider's whole response")}
          {field("source", "Source", pasted.source ? 8 : 2, "The text that the model read, or a scanner's output")}
          <label class="inline">
            <span>Or a file of text or OCR</span>
            <input type="file" onChange={({ currentTarget }) => run(() => load(currentTarget.files?.[0]))} />
          </label>
          {field("messages", "Conversation", pasted.messages ? 10 : 2, "A list of messages, in any provider's format")}
          {field("context", "Context", 3, '{"locale": "de-DE"}')}
        </div>
      </Card>
      <Card title="Verdict" aside={<span role="status">{current && <Status of={current.verdict.decision} />}</span>}>
        {current ? (
          <VerdictDetails {...current} />
        ) : (
          <Empty>Press Check. Findings show on their fields, and evidence in the source.</Empty>
        )}
      </Card>
    </div>
  );
}
