import type { JSX } from "preact";
import type { Overview } from "../../server/contracts/routes.ts";
import type { View } from "./kit/api.ts";
import { PlaceSelect } from "./kit/fields.tsx";
import { Empty } from "./kit/parts.tsx";
import { linkToScreen, usePlace } from "./kit/place.ts";
import { SCREENS, type Screen } from "./screens.ts";

const WINDOWS: [string, string][] = [
  ["15m", "15 minutes"],
  ["1h", "1 hour"],
  ["24h", "24 hours"],
  ["7d", "7 days"],
  ["90d", "90 days"],
];

function Content({ screen, view }: { screen: Screen; view: View }): JSX.Element {
  const usual = view.contracts.find(({ rules }) => rules.length > 0) ?? view.contracts[0];
  const { contract: name = usual?.name, window = "24h" } = usePlace();
  if ("OfTenant" in screen) {
    return (
      <>
        <h1>{screen.name}</h1>
        <screen.OfTenant {...view} />
      </>
    );
  }
  const contract = view.contracts.find((each) => each.name === name);
  return (
    <>
      <header>
        <div>
          <h1>{screen.name}</h1>
          <p class="quiet">{contract?.description}</p>
        </div>
        <div class="toolbar">
          <PlaceSelect
            label="Contract"
            name="contract"
            usual={name}
            options={view.contracts.map((each) => [each.name, each.name])}
          />
          {screen.hasWindow && <PlaceSelect label="Last" name="window" usual={window} options={WINDOWS} />}
        </div>
      </header>
      {contract ? (
        <screen.OfContract key={name} {...view} contract={contract} base={`/v1/contracts/${name}`} window={window} />
      ) : (
        <Empty>This gate serves no contract {name}.</Empty>
      )}
    </>
  );
}

export function Shell({
  overview: { caller, contracts },
  onSignOut,
}: {
  overview: Overview;
  onSignOut(): void;
}): JSX.Element {
  const { view: name = caller.role === "reviewer" ? "Reviews" : "Overview" } = usePlace();
  const offered = SCREENS.filter(({ roles }) => roles?.includes(caller.role) ?? true);
  const screen = offered.find((each) => each.name === name);
  const view = { role: caller.role, contracts: contracts.filter((each) => each.default) };
  return (
    <div class="shell">
      <nav aria-label="Screens">
        <div class="brand">Assay</div>
        {offered.map((each) => (
          <a key={each.name} href={linkToScreen(each.name)} aria-current={each === screen}>
            {each.name}
          </a>
        ))}
        <footer>
          <strong>{caller.tenant}</strong>
          <span>
            {caller.name} · {caller.role}
          </span>
          <button type="button" onClick={onSignOut}>
            Sign out
          </button>
        </footer>
      </nav>
      <main>
        {screen ? <Content screen={screen} view={view} /> : <h1>There is no such screen for a {caller.role}'s key.</h1>}
      </main>
    </div>
  );
}
