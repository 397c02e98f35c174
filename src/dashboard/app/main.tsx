import { type JSX, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Overview } from "../../server/contracts/routes.ts";
import { call, storedKey, useAction } from "./api.ts";
import { DriftView } from "./drift.tsx";
import { OverviewView } from "./overview.tsx";
import { Alert, Empty, Select } from "./parts.tsx";
import { PlaygroundView } from "./playground.tsx";
import { ReviewsView } from "./reviews.tsx";
import { RolloutView } from "./rollout.tsx";
import { SamplesView } from "./samples.tsx";

const VIEWS = {
  Overview: OverviewView,
  Drift: DriftView,
  Samples: SamplesView,
  Rollout: RolloutView,
  Reviews: ReviewsView,
  Playground: PlaygroundView,
};
const VIEW_NAMES = Object.keys(VIEWS) as (keyof typeof VIEWS)[];
const WINDOWS: [string, string][] = [
  ["15m", "15 minutes"],
  ["1h", "1 hour"],
  ["24h", "24 hours"],
  ["7d", "7 days"],
  ["90d", "90 days"],
];

/** The view, contract and window live in the address, so that a link shows a colleague the same page. */
function usePlace(): { place: URLSearchParams; linkTo(name: string, value: string): string } {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => addEventListener("hashchange", () => setHash(location.hash)), []);
  const place = new URLSearchParams(hash.slice(1));
  return { place, linkTo: (name, value) => `#${new URLSearchParams({ ...Object.fromEntries(place), [name]: value })}` };
}

function Shell({ overview: { caller, contracts }, onSignOut }: { overview: Overview; onSignOut(): void }): JSX.Element {
  const { place, linkTo } = usePlace();
  const served = contracts.filter((each) => each.default);
  const contract = served.find(({ name }) => name === place.get("contract")) ?? served[0];
  const title = VIEW_NAMES.find((name) => name === place.get("view")) ?? "Overview";
  const Current = VIEWS[title];
  const window = WINDOWS.find(([value]) => value === place.get("window"))?.[0] ?? "24h";
  return (
    <div class="shell">
      <nav>
        <div class="brand">Assay</div>
        {VIEW_NAMES.map((name) => (
          <a key={name} href={linkTo("view", name)} aria-current={name === title}>
            {name}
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
        <header>
          <div>
            <h1>{title}</h1>
            <p class="quiet">{contract?.description}</p>
          </div>
          <div class="toolbar">
            <Select
              label="Contract"
              value={contract?.name ?? ""}
              options={served.map(({ name }) => [name, name])}
              onChange={(name) => location.assign(linkTo("contract", name))}
            />
            <Select
              label="Last"
              value={window}
              options={WINDOWS}
              onChange={(value) => location.assign(linkTo("window", value))}
            />
          </div>
        </header>
        {contract ? (
          <Current
            key={contract.name}
            contract={contract}
            base={`/v1/contracts/${contract.name}`}
            window={window}
            role={caller.role}
          />
        ) : (
          <Empty>This gate serves no contracts.</Empty>
        )}
      </main>
    </div>
  );
}

function App(): JSX.Element {
  const [overview, setOverview] = useState<Overview>();
  const [key, setKey] = useState("");
  const { run, error, isBusy } = useAction();

  function signIn(given: string): void {
    storedKey.set(given.trim());
    run(() => call<Overview>("GET", "/v1/contracts").then(setOverview));
  }

  function signOut(): void {
    storedKey.set("");
    setKey("");
    setOverview(undefined);
  }

  function submit(event: Event): void {
    event.preventDefault();
    signIn(key);
  }

  useEffect(() => {
    const stored = storedKey.get();
    if (stored) signIn(stored);
  }, []);

  if (overview) return <Shell overview={overview} onSignOut={signOut} />;
  return (
    <form class="card form sign-in" onSubmit={submit}>
      <div class="brand">Assay</div>
      <label class="field">
        API key
        <input type="password" autocomplete="off" value={key} onInput={(event) => setKey(event.currentTarget.value)} />
      </label>
      <button type="submit" class="primary" disabled={isBusy}>
        Sign in
      </button>
      <Alert text={error} />
    </form>
  );
}

render(<App />, document.body);
