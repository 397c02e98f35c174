import type { JSX } from "preact";
import type { Samples } from "../../server/statistics/routes.ts";
import { AnnotatedValue } from "./annotated.tsx";
import { useApi, type View } from "./api.ts";
import { Await, Badge, Card, Empty, seriesName, when } from "./parts.tsx";

const MAX_SHOWN = 24;

export function SamplesView({ base }: View): JSX.Element {
  return (
    <Await loaded={useApi<Samples>(`${base}/samples`)}>
      {({ samples }) =>
        samples.length === 0 ? (
          <Empty>No failures in the last seven days.</Empty>
        ) : (
          <div class="grid">
            {samples.slice(0, MAX_SHOWN).map((sample) => (
              <Card
                key={sample.id}
                title={<Badge tone={sample.decision}>{sample.decision}</Badge>}
                aside={`${seriesName(sample)} · ${when(sample.at)}`}
              >
                <AnnotatedValue
                  value={sample.output}
                  notes={sample.findings.map((finding) => ({
                    ...finding,
                    severity: finding.shadow ? "warn" : "block",
                    message: finding.shadow ? "In shadow." : "",
                  }))}
                />
              </Card>
            ))}
          </div>
        )
      }
    </Await>
  );
}
