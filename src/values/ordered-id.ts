const hex = (value: number, digits: number): string => (value >>> 0).toString(16).padStart(digits, "0");

/** A version 7 UUID. It starts with the time, so rows that are filed under such ids together share their pages. */
export function orderedId(nowMs: number): string {
  return `${hex(nowMs / 0x10000, 8)}-${hex(nowMs & 0xffff, 4)}-7${crypto.randomUUID().slice(15)}`;
}
