import { keepPreviousData, useQuery } from "@tanstack/preact-query";
import { useEffect, useState } from "preact/hooks";
import type { Checked } from "../../../server/reviews/check.ts";
import { stringifyJson } from "../../../values/json.ts";
import { parseJsonOrThrow } from "../../../values/parse-json.ts";
import { call } from "../kit/api.ts";

const PAUSE_MS = 250;
const RETRY_MS = 3_000;

export interface Check {
  /** The latest result, which may be about an earlier edit. */
  latest: Checked | undefined;
  /** Set only while it is about what the form holds. */
  current: Checked | undefined;
  error: string | undefined;
}

/** Asks the gate what its rules find, whenever the typing pauses. Without a correction, that is in the model's output. */
export function useCheck(reviewPath: string, correction: unknown, isWanted: boolean): Check {
  const typed = stringifyJson({ output: correction });
  const [settled, settle] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(() => settle(typed), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ["check", reviewPath, settled],
    queryFn: () => call<Checked>("POST", `${reviewPath}/check`, parseJsonOrThrow(settled)),
    enabled: isWanted,
    placeholderData: keepPreviousData,
    // What blocks may be a record that is mended meanwhile.
    refetchInterval: ({ state }) => (state.error || state.data?.decision === "BLOCK" ? RETRY_MS : false),
  });
  const isCurrent = typed === settled && !isPlaceholderData;
  return { latest: data, current: isCurrent ? data : undefined, error: error?.message };
}
