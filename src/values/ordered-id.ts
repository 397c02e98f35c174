const hex = (value: number, digits: number): string => (value >>> 0).toString(16).padStart(digits, "0");

/** A version 7 UUID. It starts with the time, so rows that are filed under such ids together share their pages. */
export function orderedId(nowMs: number): string {
  const time = `${hex(nowMs / 0x10000, 8)}-${hex(nowMs & 0xffff, 4)}`;
  // All that follows the version digit of a random UUID.
  const random = crypto.randomUUID().slice(15);
  return `${time}-7${random}`;
}

/** When an id of `orderedId` was made. What follows the UUID plays no part. */
export function timeOfId(id: string): number | undefined {
  const parts = /^([\da-f]{8})-([\da-f]{4})-7/.exec(id);
  return parts ? Number.parseInt(`${parts[1]}${parts[2]}`, 16) : undefined;
}
