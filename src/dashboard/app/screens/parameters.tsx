import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { GateError } from "../../../client/transport.ts";
import { Shape } from "../../../schema/shape.ts";
import type { Preview } from "../../../server/parameters/preview.ts";
import type { ParameterList } from "../../../server/parameters/routes.ts";
import { differences } from "../../../values/differences.ts";
import { stringifyJson } from "../../../values/json.ts";
import type { FormState } from "../form/form-state.ts";
import { ValueForm } from "../form/value-form.tsx";
import { asOutput, withValueAt } from "../form/values.ts";
import { type ContractView, call, useAction, useApi } from "../kit/api.ts";
import { useDraft } from "../kit/draft.ts";
import { reasonIn, TextField } from "../kit/fields.tsx";
import { Alert, Await, Badge, Card, Empty, Status, Table, VerdictLink } from "../kit/parts.tsx";
import { count, textOf, when } from "../kit/words.ts";

type Parameter = ParameterList["parameters"][number];

function Flips({ preview }: { preview: Preview | undefined }): JSX.Element {
  if (!preview)
    return <p role="status">The contract keeps no requests, so nothing shows which verdicts this would change.</p>;
  return (
    <>
      <p role="status">
        {count(preview.flipped)} of the latest {count(preview.judged)} kept requests would get another decision.
      </p>
      <ul class="changes">
        {preview.flips.map(({ id, at, before, after, rules }) => (
          <li key={id}>
            <VerdictLink id={id}>{when(at)}</VerdictLink> <Status of={before} /> → <Status of={after} />{" "}
            <code>{rules.join(", ")}</code>
          </li>
        ))}
      </ul>
    </>
  );
}

function unlessNoneKept(error: unknown): undefined {
  if (!(error instanceof GateError && error.code === "CONFLICT")) throw error;
}

function ParameterCard({ parameter, base, role }: ContractView & { parameter: Parameter }): JSX.Element {
  const path = `${base}/parameters/${encodeURIComponent(parameter.name)}`;
  const [draft, change] = useDraft<{ typed?: unknown; reason: string }>(path, { reason: "" });
  const [seen, setSeen] = useState<{ of: string; preview: Preview | undefined }>();
  const { run, error, isBusy } = useAction();
  const shape = Shape.of(parameter.schema);
  const typed = draft.typed === undefined ? parameter.value : draft.typed;
  const value = asOutput(typed, shape, parameter.value);
  const body = differences(value, parameter.default).length === 0 ? { reset: true } : { value };
  const isSeen = seen?.of === stringifyJson(value);
  const undo = (): void => change({ typed: undefined, reason: "" });

  const form: FormState = {
    name: parameter.name,
    isReadOnly: role !== "admin",
    onChange: (steps, given) => change({ typed: withValueAt(typed, steps, given) }),
  };

  async function preview(): Promise<void> {
    setSeen({
      of: stringifyJson(value),
      preview: await call<Preview>("POST", `${path}/preview`, body).catch(unlessNoneKept),
    });
  }
  const apply = (): Promise<void> => call("PUT", path, { ...body, reason: reasonIn(draft.reason) }).then(undo);

  return (
    <Card
      title={<code>{parameter.name}</code>}
      aside={parameter.change ? <Badge tone="shadow">changed</Badge> : <Badge>default</Badge>}
    >
      <div class="form">
        {parameter.description && <p>{parameter.description}</p>}
        <Alert text={parameter.fault} />
        <ValueForm form={form} shape={shape} steps={[]} value={typed} isRequired />
        {draft.typed !== undefined && (
          <TextField label="Reason" value={draft.reason} onInput={(reason) => change({ reason })} />
        )}
        {draft.typed !== undefined && isSeen && <Flips preview={seen?.preview} />}
        <Alert text={error} />
        <div class="toolbar">
          {draft.typed !== undefined && (
            <>
              <button type="button" class="primary" disabled={isBusy} onClick={() => run(isSeen ? apply : preview)}>
                {isSeen ? "Apply" : "See what would change"}
              </button>
              <button type="button" onClick={undo}>
                Cancel
              </button>
            </>
          )}
          {parameter.change && role === "admin" && (
            <button type="button" onClick={() => change({ typed: parameter.default })}>
              Fill in the default
            </button>
          )}
        </div>
      </div>
    </Card>
  );
}

export function ParametersScreen(view: ContractView): JSX.Element {
  return (
    <Await loaded={useApi<ParameterList>(`${view.base}/parameters`)}>
      {({ parameters, changes }) => (
        <>
          {parameters.length === 0 && <Empty>This contract has no parameters.</Empty>}
          <div class="grid">
            {parameters.map((parameter) => (
              <ParameterCard key={parameter.name} {...view} parameter={parameter} />
            ))}
          </div>
          {changes.length > 0 && (
            <Card title="Audit trail">
              <Table label="Changes" head={["Parameter", "Value", "Reason", "By"]}>
                {changes.map(({ id, parameter, value, reason, by, at }) => (
                  <tr key={id}>
                    <td>{parameter}</td>
                    <td>{value === undefined ? "The default" : textOf(value)}</td>
                    <td>{reason}</td>
                    <td>
                      {by}, {when(at)}
                    </td>
                  </tr>
                ))}
              </Table>
            </Card>
          )}
        </>
      )}
    </Await>
  );
}
