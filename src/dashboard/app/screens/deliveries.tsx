import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Delivery } from "../../../server/webhooks/routes.ts";
import { call, useAction, useApi, withQuery } from "../kit/api.ts";
import { optionsOf, PlaceSelect } from "../kit/fields.tsx";
import { Alert, Await, Card, Empty, Pager, Status, Table } from "../kit/parts.tsx";
import { linkToScreen, usePlace } from "../kit/place.ts";
import { textOf, when } from "../kit/words.ts";

function subjectOf({ event: { data } }: Delivery): string {
  if (data.reviewId) return linkToScreen("Reviews", { review: textOf(data.reviewId) });
  if (data.claimKey) return linkToScreen("Claims", { claim: textOf(data.claimKey) });
  return linkToScreen("Drift", { contract: textOf(data.contract) });
}

export function DeliveriesScreen(): JSX.Element {
  const { status, after } = usePlace();
  const loaded = useApi<{ deliveries: Delivery[]; next?: number }>(
    withQuery("/v1/webhooks/deliveries", { status, after }),
  );
  const { run, error, isBusy } = useAction();

  const [resent, setResent] = useState<string>();

  async function resend(id: string): Promise<void> {
    await call("POST", `/v1/webhooks/deliveries/${id}/resend`);
    setResent(id);
  }

  function row(delivery: Delivery): JSX.Element {
    const { id, event, host, attempts, lastAttempt, nextAttemptAt } = delivery;
    return (
      <tr key={id}>
        <td>
          <a href={subjectOf(delivery)}>{event.type}</a> <small>{when(event.timestamp)}</small>
        </td>
        <td>{host}</td>
        <td>
          <Status of={delivery.status} />
        </td>
        <td>
          {lastAttempt && `${lastAttempt.result}, at try ${attempts}.`}{" "}
          {nextAttemptAt && <small>Next: {when(nextAttemptAt)}</small>}
        </td>
        <td class="actions">
          <button type="button" disabled={isBusy} onClick={() => run(() => resend(id))}>
            Send again
          </button>{" "}
          <small role="status">{resent === id && "It is on its way."}</small>
        </td>
      </tr>
    );
  }

  return (
    <>
      <PlaceSelect label="Status" name="status" options={optionsOf(["pending", "delivered", "failed"], "All")} />
      <Alert text={error} />
      <Await loaded={loaded}>
        {({ deliveries, next }) => (
          <>
            <Card title="Deliveries" aside="Newest first">
              {deliveries.length > 0 ? (
                <Table label="Deliveries" head={["Event", "To", "Status", "Latest result", ""]}>
                  {deliveries.map(row)}
                </Table>
              ) : (
                <Empty>No delivery matches. The operator lists endpoints in ASSAY_WEBHOOKS.</Empty>
              )}
            </Card>
            <Pager next={next} />
          </>
        )}
      </Await>
    </>
  );
}
