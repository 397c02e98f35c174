// A key that the client has only just made cannot have been seen, so its first try need not be bound to it.

const PREFIX = "fresh-";

/** With this header, a caller says that no request has carried these keys before. */
export const FIRST_TRY_HEADER = "assay-first-try";

export const freshKey = (): string => PREFIX + crypto.randomUUID();
export const isFreshKey = (key: string | null | undefined): boolean => key?.startsWith(PREFIX) ?? false;
