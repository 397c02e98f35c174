import { useEffect, useState } from "preact/hooks";
import { send } from "../../client/transport.ts";
import type { ContractInfo } from "../../contract/describe.ts";
import type { Overview } from "../../server/contracts/routes.ts";

/** What every view is given. */
export interface View {
  contract: ContractInfo;
  /** The contract's routes start with this. */
  base: string;
  window: string;
  role: Overview["caller"]["role"];
}

const STORAGE_NAME = "assay-key";
const REFRESH_MS = 3_000;

/** For this tab only, and never in a URL. */
export const storedKey = {
  get: (): string => sessionStorage.getItem(STORAGE_NAME) ?? "",
  set: (key: string): void => sessionStorage.setItem(STORAGE_NAME, key),
};

export function call<Answer>(method: string, path: string, body?: unknown): Promise<Answer> {
  // The gate may be mounted under a prefix.
  const url = location.origin + location.pathname.replace(/\/dashboard$/, "");
  return send<Answer>({ url, key: storedKey.get(), retries: 0 }, method, path, { body });
}

export interface Loaded<Data> {
  data?: Data;
  error?: string;
  reload(): void;
}

/** Loads a route, and keeps it fresh while the page is in view. */
export function useApi<Data>(path: string | undefined): Loaded<Data> {
  const [state, setState] = useState<{ path?: string; data?: Data; error?: string }>({});
  const [reloads, setReloads] = useState(0);
  useEffect(() => {
    if (path === undefined) return;
    let isCurrent = true;
    const load = async (): Promise<void> => {
      const outcome = await call<Data>("GET", path).then(
        (data) => ({ data }),
        (error: Error) => ({ error: error.message }),
      );
      if (isCurrent) setState({ path, ...outcome });
    };
    load();
    const timer = setInterval(() => {
      if (!document.hidden) load();
    }, REFRESH_MS);
    return () => {
      isCurrent = false;
      clearInterval(timer);
    };
  }, [path, reloads]);
  // What was loaded for an earlier path must not show under this one.
  const current = state.path === path ? state : {};
  return { ...current, reload: () => setReloads((last) => last + 1) };
}

/** Runs what a button does, once at a time, and keeps its error for display. */
export function useAction(): { isBusy: boolean; error: string | undefined; run(action: () => Promise<unknown>): void } {
  const [state, setState] = useState<{ isBusy: boolean; error: string | undefined }>({
    isBusy: false,
    error: undefined,
  });
  async function run(action: () => Promise<unknown>): Promise<void> {
    setState({ isBusy: true, error: undefined });
    try {
      await action();
      setState({ isBusy: false, error: undefined });
    } catch (error) {
      setState({ isBusy: false, error: (error as Error).message });
    }
  }
  return { ...state, run };
}
