import { QueryClientProvider } from "@tanstack/preact-query";
import { type JSX, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { GateError } from "../../client/transport.ts";
import type { Overview } from "../../server/contracts/routes.ts";
import { call, queries, storedKey, useAction } from "./kit/api.ts";
import { hasDraft } from "./kit/draft.ts";
import { Alert } from "./kit/parts.tsx";
import { Shell } from "./shell.tsx";

async function overviewFor(key: string): Promise<Overview> {
  if (!/^[!-~]+$/.test(key)) throw new Error("Enter an API key. It has no spaces.");
  storedKey.set(key);
  return call<Overview>("GET", "/v1/contracts").catch((error: unknown) => {
    const isRefused = error instanceof GateError && error.code === "UNAUTHENTICATED";
    throw isRefused ? new Error("This API key is not known, or it has expired.") : error;
  });
}

function App(): JSX.Element {
  const [overview, setOverview] = useState<Overview>();
  const [key, setKey] = useState(storedKey.get);
  const { run, error, isBusy } = useAction();
  const signIn = (): void => run(() => overviewFor(key.trim()).then(setOverview));

  function signOut(): void {
    const hasTyped = hasDraft("values") || hasDraft("decision");
    if (hasTyped && !confirm("What you typed in reviews that you have not decided will be lost. Sign out?")) return;
    // The next person at this tab must find neither the data nor the drafts.
    sessionStorage.clear();
    queries.clear();
    setKey("");
    setOverview(undefined);
  }

  function submit(event: Event): void {
    event.preventDefault();
    signIn();
  }

  useEffect(() => {
    if (key) signIn();
  }, []);

  if (overview) return <Shell overview={overview} onSignOut={signOut} />;
  return (
    <main class="sign-in">
      <form class="card form" onSubmit={submit}>
        <h1 class="brand">Assay</h1>
        <label class="field">
          API key
          <input
            type="password"
            autocomplete="off"
            value={key}
            onInput={(event) => setKey(event.currentTarget.value)}
          />
        </label>
        <button type="submit" class="primary" disabled={isBusy}>
          Sign in
        </button>
        <Alert text={error} />
      </form>
    </main>
  );
}

render(
  <QueryClientProvider client={queries}>
    <App />
  </QueryClientProvider>,
  document.body,
);
