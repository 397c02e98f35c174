import type { JSX } from "preact";
import type { ContractView } from "../kit/api.ts";
import { Badge, Card, Empty, Facts, Table } from "../kit/parts.tsx";

const EFFECTS: Record<string, string> = {
  block: "It is blocked",
  escalate: "A person decides",
  repair: "It is repaired",
  warn: "It only warns",
};

export function RulesScreen({ contract }: ContractView): JSX.Element {
  const { version, operation, references, rules, unchecked } = contract;
  return (
    <>
      <Card title="The contract">
        <Facts
          of={[
            ["Version", version],
            ["Operation, accepted only once", operation],
            ["Looks up", references.join(", ")],
            ["Private fields", contract.private.join(", ")],
            ["Tools that pass unchecked", unchecked?.join(", ")],
          ]}
        />
      </Card>
      <p class="quiet">Where a rule cannot tell whether it holds, a person decides.</p>
      {rules.length === 0 && <Empty>It has no rules beyond its schema.</Empty>}
      {[...Map.groupBy(rules, ({ tool }) => tool)].map(([tool, own]) => (
        <Card key={tool} title={tool ?? "Rules"} aside="As they are deployed">
          <Table label={`Rules of ${tool ?? contract.name}`} head={["Rule", "What must hold", "If it does not"]}>
            {own.map(({ id, description, severity, shadow }) => (
              <tr key={id}>
                <td>
                  <code>{id}</code>
                </td>
                <td>{description}</td>
                <td>
                  {shadow ? (
                    <Badge tone="shadow">only counted</Badge>
                  ) : (
                    <Badge tone={severity}>{EFFECTS[severity]}</Badge>
                  )}
                </td>
              </tr>
            ))}
          </Table>
        </Card>
      ))}
    </>
  );
}
