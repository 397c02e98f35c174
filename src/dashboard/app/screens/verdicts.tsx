import type { JSX } from "preact";
import type { RecordPage } from "../../../server/record/list.ts";
import type { RecordEntry } from "../../../server/record/present.ts";
import { useApi, type View, withQuery } from "../kit/api.ts";
import { optionsOf, PlaceSearch, PlaceSelect } from "../kit/fields.tsx";
import { Await, Card, Empty, Facts, Pager, Status, Table } from "../kit/parts.tsx";
import { linkTo, linkToScreen, usePlace } from "../kit/place.ts";
import { when } from "../kit/words.ts";
import { VerdictDetails } from "../verdict/details.tsx";
import { DECISIONS } from "./timeline.tsx";

/** Those that a figure of the overview sets, and that have no control here. */
const NARROWING = { model: "Model", promptVersion: "Prompt version", from: "From", to: "To" };

function EntryFacts({ entry, role }: Pick<View, "role"> & { entry: RecordEntry }): JSX.Element {
  const { id, at, contract, version, caller, model, meta, verdict, claim, erased } = entry;
  const [review, traceId] = [verdict?.review?.id, meta?.traceId];
  return (
    <Facts
      of={[
        ["Id", id],
        ["When", when(at)],
        ["Contract", `${contract}@${version}`],
        ["Sent by", caller],
        ["Model", [model, meta?.promptVersion].filter(Boolean).join(" · ")],
        ["Trace id", traceId && <a href={linkToScreen("Verdicts", { traceId })}>{traceId}</a>],
        ["Claim", claim && <a href={linkToScreen("Claims", { claim })}>Open the claim</a>],
        ["Review", review && role !== "caller" && <a href={linkToScreen("Reviews", { review })}>Open the review</a>],
        ["Changed parameters", Object.keys(verdict?.contract.parameters ?? {}).join(", ")],
        ["Overrides in force", verdict?.contract.overrides?.length],
        ["Erased", erased && `By ${erased.by}, ${when(erased.at)}`],
      ]}
    />
  );
}

function Entry({ id, role }: Pick<View, "role"> & { id: string }): JSX.Element {
  const { after } = usePlace();
  return (
    <Await loaded={useApi<RecordEntry>(`/v1/verdicts/${encodeURIComponent(id)}`)}>
      {(entry) => (
        <Card
          title={<Status of={entry.decision} />}
          aside={<a href={linkTo({ verdict: undefined, after })}>Back to the list</a>}
        >
          {entry.verdict && <VerdictDetails request={entry.request} verdict={entry.verdict} />}
          <EntryFacts entry={entry} role={role} />
        </Card>
      )}
    </Await>
  );
}

function Found(): JSX.Element {
  const { of, decision, rule, model, promptVersion, traceId, from, to, after } = usePlace();
  const path = withQuery("/v1/verdicts", {
    contract: of,
    decision,
    rule,
    model,
    promptVersion,
    traceId,
    from,
    to,
    after,
  });
  const row = ({ id, at, contract, tool, decision, rules, verdict }: RecordEntry): JSX.Element => (
    <tr key={id}>
      <td>
        <a href={linkTo({ verdict: id, after })}>{when(at)}</a>
      </td>
      <td>
        <Status of={decision} />
      </td>
      <td>{[contract, tool].filter(Boolean).join(" · ")}</td>
      <td>
        <code>{rules.join(", ")}</code> {verdict?.findings[0]?.message ?? (verdict?.shadow && "(in shadow)")}
      </td>
    </tr>
  );
  return (
    <Await loaded={useApi<RecordPage>(path)}>
      {({ verdicts, next }) => (
        <>
          <div class="card">
            {verdicts.length > 0 ? (
              <Table label="Verdicts" head={["When", "Decision", "Contract", "Why"]}>
                {verdicts.map(row)}
              </Table>
            ) : (
              <Empty>{next ? "None so far. The next page looks further back." : "No verdict on record matches."}</Empty>
            )}
          </div>
          <Pager next={next} />
        </>
      )}
    </Await>
  );
}

export function VerdictsScreen({ contracts, role }: View): JSX.Element {
  const place = usePlace();
  const { verdict, traceId, of } = place;
  const own = contracts.filter(({ name }) => (of ?? name) === name);
  const rules = new Set(own.flatMap((contract) => contract.rules.map(({ id }) => id)));
  const builtIn = ["response", "parse", "schema", "duplicate", "balance"];
  const narrowing = Object.entries(NARROWING).filter(([name]) => place[name] !== undefined);
  const shown = (name: string): string =>
    name === "from" || name === "to" ? when(place[name] ?? "") : place[name] || "none";
  const mayList = role !== "caller" || traceId !== undefined;
  return (
    <>
      <div class="toolbar">
        <PlaceSearch label="Verdict id" name="verdict" />
        {!verdict && <PlaceSearch label="Trace id" name="traceId" />}
        {!verdict && mayList && (
          <>
            <PlaceSelect
              label="Contract"
              name="of"
              options={optionsOf(
                contracts.map(({ name }) => name),
                "All",
              )}
            />
            <PlaceSelect label="Decision" name="decision" options={optionsOf(DECISIONS, "All")} />
            <PlaceSelect label="Rule" name="rule" options={optionsOf([...builtIn, ...[...rules].sort()], "All")} />
            {narrowing.map(([name, label]) => (
              <a key={name} class="chip" href={linkTo({ [name]: undefined })} title="Remove this filter">
                {label} {shown(name)} ×
              </a>
            ))}
          </>
        )}
      </div>
      {verdict && <Entry id={verdict} role={role} />}
      {!verdict && (mayList ? <Found /> : <Empty>A caller's key finds verdicts by their id or their trace id.</Empty>)}
    </>
  );
}
