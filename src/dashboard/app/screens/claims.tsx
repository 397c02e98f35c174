import type { JSX } from "preact";
import type { Claim } from "../../../server/claims/present.ts";
import type { ClaimList } from "../../../server/claims/routes.ts";
import { placedLeaves } from "../../../values/leaves.ts";
import { useApi, type View, withQuery } from "../kit/api.ts";
import { type Options, optionsOf, PlaceSearch, PlaceSelect } from "../kit/fields.tsx";
import { Await, Card, Empty, Facts, Pager, Status, Table, VerdictLink } from "../kit/parts.tsx";
import { linkTo, linkToScreen, usePlace } from "../kit/place.ts";
import { ago, textOf, when } from "../kit/words.ts";
import { AnnotatedValue } from "../verdict/annotated.tsx";
import { Settling } from "./settling.tsx";

const AGES: Options = [
  ["", "Any"],
  ["1h", "An hour"],
  ["24h", "A day"],
  ["7d", "A week"],
];

function Holds({ claim: { holds, status } }: { claim: Claim }): JSX.Element[] {
  return holds.map(({ balance, name, owner, item, amount, confirmedAt }) => (
    <div key={balance}>
      {amount} of{" "}
      <a href={linkToScreen("Claims", { balance })}>{[owner, name, item].filter(Boolean).join(" · ") || "a balance"}</a>
      {status === "completed" && confirmedAt && <small> shown at its source</small>}
    </div>
  ));
}

function OneClaim({ claimKey, role }: Pick<View, "role"> & { claimKey: string }): JSX.Element {
  const { after } = usePlace();
  return (
    <Await loaded={useApi<Claim>(`/v1/claims/${encodeURIComponent(claimKey)}`)}>
      {(claim) => (
        <Card
          title={<Status of={claim.status} />}
          aside={<a href={linkTo({ claim: undefined, after })}>Back to the list</a>}
        >
          <AnnotatedValue value={claim.value} notes={[]} />
          <Facts
            of={[
              ["Contract", claim.contract],
              [
                "Accepted",
                <VerdictLink key="verdict" id={claim.verdictId}>
                  {when(claim.createdAt)}
                </VerdictLink>,
              ],
              ["Sent by", claim.caller],
              ["Settled", claim.settledAt && when(claim.settledAt)],
              ["Holds", claim.holds.length > 0 && <Holds claim={claim} />],
              ["Outcome", textOf(claim.outcome)],
            ]}
          />
          {role !== "reviewer" && <Settling claim={claim} />}
        </Card>
      )}
    </Await>
  );
}

function Listed(): JSX.Element {
  const { of, status, owner, balance, olderThan, after } = usePlace();
  function row(claim: Claim): JSX.Element {
    const firstValues = placedLeaves(claim.value)
      .slice(0, 3)
      .map(({ leaf }) => textOf(leaf).slice(0, 40));
    return (
      <tr key={claim.key}>
        <td>
          <a href={linkTo({ claim: claim.key, after })}>{firstValues.filter(Boolean).join(" · ") || claim.key}</a>
        </td>
        <td>
          <Status of={claim.status} />
        </td>
        <td>
          <Holds claim={claim} />
        </td>
        <td>{claim.contract}</td>
        <td title={when(claim.createdAt)}>{ago(claim.createdAt)}</td>
      </tr>
    );
  }
  return (
    <Await
      loaded={useApi<ClaimList>(withQuery("/v1/claims", { contract: of, status, owner, balance, olderThan, after }))}
    >
      {({ claims, next }) => (
        <>
          <Card title={balance ? "Claims on this balance" : "Accepted operations"} aside="Oldest first">
            {claims.length > 0 ? (
              <Table label="Claims" head={["What", "Status", "Holds", "Contract", "Accepted"]}>
                {claims.map(row)}
              </Table>
            ) : (
              <Empty>No claim matches.</Empty>
            )}
          </Card>
          <Pager next={next} />
        </>
      )}
    </Await>
  );
}

export function ClaimsScreen({ contracts, role }: View): JSX.Element {
  const { claim, balance } = usePlace();
  if (claim) return <OneClaim key={claim} claimKey={claim} role={role} />;
  const operating = contracts.filter(({ operation, tools }) => operation ?? tools).map(({ name }) => name);
  return (
    <>
      <div class="toolbar">
        <PlaceSelect label="Contract" name="of" options={optionsOf(operating, "All")} />
        <PlaceSelect label="Status" name="status" options={optionsOf(["open", "completed", "released"], "All")} />
        <PlaceSelect label="Older than" name="olderThan" options={AGES} />
        <PlaceSearch label="Balances of" name="owner" placeholder="An order or an employee" />
        {balance && (
          <a class="chip" href={linkTo({ balance: undefined })} title="Remove this filter">
            One balance ×
          </a>
        )}
      </div>
      <Listed />
    </>
  );
}
