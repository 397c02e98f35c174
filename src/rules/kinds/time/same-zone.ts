import { isoTime, MINUTE } from "../../../values/time.ts";
import { defineKind } from "../../kind.ts";
import * as option from "../../options/index.ts";
import { eachTime, TIME_MESSAGES } from "../../shared/times.ts";

function offsetText(minutes: number): string {
  const hoursAndMinutes = isoTime(Math.abs(minutes) * MINUTE).slice(11, 16);
  return (minutes < 0 ? "-" : "+") + hoursAndMinutes;
}

/** The format writes "GMT+02:00", or "GMT" alone. */
const offsetIn = (zone: Intl.DateTimeFormat, epochMs: number): string =>
  zone.format(epochMs).split("GMT")[1] || "+00:00";

/**
 * All times have one offset or, given an IANA `zone`, each has the offset that the zone had at that instant.
 * @example rule.sameZone("local-times", ["start", "end"], { zone: "Europe/Berlin" })
 */
export const sameZone = defineKind({
  description: "{fields} are in one time zone",
  level: "L5",
  options: { fields: option.paths("textPath"), zone: option.optional(option.plain<string>()) },
  positional: ["fields"],
  messages: { ...TIME_MESSAGES, mixed: { code: "MIXED_ZONES", text: "The time has another offset than expected." } },
  createCheck({ fields, zone }, say) {
    const format = zone && new Intl.DateTimeFormat("en", { timeZone: zone, timeZoneName: "longOffset" });
    return eachTime(fields, say, ({ epochMs, offsetMinutes }, run) => {
      if (offsetMinutes === undefined) return undefined;
      const actual = offsetText(offsetMinutes);
      const expected = format ? offsetIn(format, epochMs) : run.once(fields, () => actual);
      return actual === expected ? undefined : { ...say("mixed"), expected, actual };
    });
  },
});
