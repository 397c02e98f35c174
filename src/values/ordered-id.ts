/** A version 7 UUID. It starts with the time, so rows that are filed under such ids together share their pages. */
export function orderedId(nowMs: number): string {
  const time = nowMs.toString(16).padStart(12, "0");
  return `${time.slice(0, 8)}-${time.slice(8)}-7${crypto.randomUUID().slice(15)}`;
}
