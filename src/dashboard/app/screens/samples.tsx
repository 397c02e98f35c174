import type { JSX } from "preact";
import type { Samples } from "../../../server/statistics/routes.ts";
import { type ContractView, useApi } from "../kit/api.ts";
import { optionsOf, PlaceSelect } from "../kit/fields.tsx";
import { Await, Card, Empty, Status, VerdictLink } from "../kit/parts.tsx";
import { usePlace } from "../kit/place.ts";
import { seriesName, when } from "../kit/words.ts";
import { AnnotatedValue } from "../verdict/annotated.tsx";

type Sample = Samples["samples"][number];

const SHOWN_FOR_EACH_RULE = 2;

function SampleCard({ sample, contract }: Pick<ContractView, "contract"> & { sample: Sample }): JSX.Element {
  const notes = sample.findings.map((finding) => {
    const description = contract.rules.find(({ id }) => id === finding.rule)?.description;
    const message = description ? `Not met: ${description}.` : "";
    return {
      ...finding,
      severity: finding.shadow ? ("warn" as const) : ("block" as const),
      message: finding.shadow ? `In shadow. ${message}` : message,
    };
  });
  const aside = (
    <>
      {seriesName(sample)} · <VerdictLink id={sample.id}>{when(sample.at)}</VerdictLink>
    </>
  );
  return (
    <Card title={<Status of={sample.decision} />} aside={aside}>
      <AnnotatedValue value={sample.output} notes={notes} />
    </Card>
  );
}

export function SamplesScreen({ base, window, contract }: ContractView): JSX.Element {
  const { rule } = usePlace();
  function content({ samples }: Samples): JSX.Element {
    const rules = [...new Set(samples.flatMap(({ findings }) => findings.map((finding) => finding.rule)))].sort();
    const ofRule = (id: string): Sample[] =>
      samples.filter(({ findings }) => findings.some((finding) => finding.rule === id));
    const shown = rule ? ofRule(rule) : [...new Set(rules.flatMap((id) => ofRule(id).slice(0, SHOWN_FOR_EACH_RULE)))];
    return (
      <>
        <div class="toolbar">
          <PlaceSelect label="Rule" name="rule" options={optionsOf(rules, "The latest of each")} />
          <small>Values are left out here. A sample's time leads to its whole verdict.</small>
        </div>
        {shown.length === 0 && <Empty>No failures in this window. Samples are kept for seven days.</Empty>}
        <div class="grid">
          {shown.map((sample) => (
            <SampleCard key={sample.id} sample={sample} contract={contract} />
          ))}
        </div>
      </>
    );
  }
  return <Await loaded={useApi<Samples>(`${base}/samples?window=${window}`)}>{content}</Await>;
}
