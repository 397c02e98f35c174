import { QueryClient, useMutation, useQuery } from "@tanstack/preact-query";
import { send } from "../../../client/transport.ts";
import type { ContractInfo } from "../../../contract/describe.ts";
import type { Overview } from "../../../server/contracts/routes.ts";

export type Role = Overview["caller"]["role"];

/** What every screen is given. */
export interface View {
  role: Role;
  contracts: ContractInfo[];
}

export interface ContractView extends View {
  contract: ContractInfo;
  /** The contract's routes start with this. */
  base: string;
  window: string;
}

const STORAGE_NAME = "assay-key";
const REFRESH_MS = 3_000;

/** For this tab only, and never in a URL. */
export const storedKey = {
  get: (): string => sessionStorage.getItem(STORAGE_NAME) ?? "",
  set: (key: string): void => sessionStorage.setItem(STORAGE_NAME, key),
};

// A decision that was held back while the browser was offline must not go out by itself later.
export const queries = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: "always" }, mutations: { networkMode: "always" } },
});

export function call<Answer>(method: string, path: string, body?: unknown): Promise<Answer> {
  // The gate may be mounted under a prefix.
  const url = location.origin + location.pathname.replace(/\/dashboard$/, "");
  return send<Answer>({ url, key: storedKey.get(), retries: 0 }, method, path, { body });
}

/** Parameters without a value are left out. */
export function withQuery(path: string, query: Record<string, string | number | undefined>): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return `${path}?${new URLSearchParams(given)}`;
}

/** After a failed refresh it has both: the error, and the data from before. */
export interface Loaded<Data> {
  data: Data | undefined;
  error: string | undefined;
}

/** Loads a route, and keeps it fresh while the page is in view. One that never changes is only asked until it answers. */
export function useApi<Data>(path: string, { isFixed = false, isWanted = true } = {}): Loaded<Data> {
  const { data, error } = useQuery({
    queryKey: [isFixed ? "fixed" : "live", path],
    queryFn: () => call<Data>("GET", path),
    enabled: isWanted,
    staleTime: isFixed ? Number.POSITIVE_INFINITY : 0,
    refetchInterval: ({ state }) => (isFixed && state.data !== undefined ? false : REFRESH_MS),
  });
  return { data, error: error?.message };
}

export interface Action {
  isBusy: boolean;
  error: string | undefined;
  run(action: () => Promise<unknown>): void;
}

/** Runs what a button does, keeps its error for display, and then refreshes the page's data. */
export function useAction(): Action {
  const { mutate, isPending, error } = useMutation({
    mutationFn: async (action: () => Promise<unknown>) => action(),
    onSettled: () => {
      queries.invalidateQueries({ queryKey: ["live"] });
    },
  });
  return { run: (action) => mutate(action), isBusy: isPending, error: error?.message };
}
