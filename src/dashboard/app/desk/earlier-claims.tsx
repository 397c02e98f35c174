import type { JSX } from "preact";
import type { Finding, NamedClaim } from "../../../engine/verdict/verdict.ts";
import type { Claim } from "../../../server/claims/present.ts";
import { sameValue } from "../../../values/compare.ts";
import { placedLeaves } from "../../../values/leaves.ts";
import { fromPointer, getAt, toPointer } from "../../../values/pointer.ts";
import { useApi } from "../kit/api.ts";
import { Await, Card, Empty, Status, Table, VerdictLink } from "../kit/parts.tsx";
import { labelOf, textOf, when } from "../kit/words.ts";

const MAX_COMPARED = 3;

const shortened = (value: unknown): string => textOf(value).replace(/(?<=^.{48}).+/su, "…");

function Comparison({ claim, output }: { claim: NamedClaim; output: unknown }): JSX.Element {
  const loaded = useApi<Claim>(`/v1/claims/${claim.key}`);
  const aside = (
    <>
      <Status of={claim.status} /> <VerdictLink id={claim.verdictId}>{when(claim.createdAt)}</VerdictLink>
    </>
  );
  function rows(earlier: unknown): JSX.Element[] {
    const paths = new Set([...placedLeaves(output), ...placedLeaves(earlier)].map(({ steps }) => toPointer(steps)));
    return [...paths].map((path) => {
      const [before, now] = [earlier, output].map((value) => getAt(value, fromPointer(path)) ?? null);
      const isSame = sameValue(before, now) || textOf(before) === textOf(now);
      return (
        <tr key={path}>
          <th scope="row">{labelOf(path)}</th>
          <td>{shortened(before)}</td>
          <td>{isSame ? <span class="quiet">the same</span> : <strong>{shortened(now)}</strong>}</td>
        </tr>
      );
    });
  }
  return (
    <Card title="Accepted before" aside={aside}>
      <Await loaded={loaded}>
        {({ value }) =>
          value === undefined ? (
            <Empty>Its values are not kept.</Empty>
          ) : (
            <Table label={`Compared with ${claim.verdictId}`} head={["Field", "Then", "Now"]}>
              {rows(value)}
            </Table>
          )
        }
      </Await>
    </Card>
  );
}

function Holds({ finding: { code, path, expected, claims = [] } }: { finding: Finding }): JSX.Element {
  const title = code === "BALANCE_IN_DOUBT" ? "Holds in doubt" : "Holds on the balance";
  return (
    <Card title={title} aside={`With these, ${labelOf(path).toLowerCase()} may be ${textOf(expected)}`}>
      <Table label={`${title} for ${labelOf(path)}`} head={["Amount", "Accepted", "Completed", "Status"]}>
        {claims.map(({ verdictId, amount, createdAt, settledAt, status }) => (
          <tr key={verdictId}>
            <td>{amount}</td>
            <td>
              <VerdictLink id={verdictId}>{when(createdAt)}</VerdictLink>
            </td>
            <td>{settledAt && when(settledAt)}</td>
            <td>
              <Status of={status} />
            </td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}

/** What the ledger holds against this output: likely duplicates, and holds on its balances. */
export function EarlierClaims({ findings, output }: { findings: Finding[]; output: unknown }): JSX.Element {
  const alike = findings.findLast(({ code }) => code === "POSSIBLE_DUPLICATE")?.claims ?? [];
  const byBalance = new Map(
    findings.filter(({ balance, claims }) => balance && claims?.length).map((each) => [each.path, each]),
  );
  return (
    <>
      {alike.slice(0, MAX_COMPARED).map((claim) => (
        <Comparison key={claim.key} claim={claim} output={output} />
      ))}
      {[...byBalance].map(([path, finding]) => (
        <Holds key={path} finding={finding} />
      ))}
    </>
  );
}
