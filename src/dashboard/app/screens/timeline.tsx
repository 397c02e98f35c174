import type { JSX } from "preact";
import type { Decision } from "../../../engine/verdict/verdict.ts";
import type { Stats } from "../../../server/statistics/routes.ts";
import { total } from "../../../values/collections.ts";
import { isoTime } from "../../../values/time.ts";
import type { Place } from "../kit/place.ts";
import { count, when } from "../kit/words.ts";

export const DECISIONS: Decision[] = ["PASS", "REPAIR", "ESCALATE", "BLOCK"];
const MAX_COLUMNS = 400;

/** The address of the verdicts behind a figure, if the key may see them. */
export type LinkBehind = (filter: Place) => string | undefined;

export function Timeline({
  stats: { from, to, stepSeconds, timeline },
  behind,
}: {
  stats: Stats;
  behind: LinkBehind;
}): JSX.Element {
  const stepMs = stepSeconds * 1000;
  const firstMs = Math.floor(Date.parse(from) / stepMs) * stepMs;
  const columns = Math.min(MAX_COLUMNS, Math.ceil((Date.parse(to) - firstMs) / stepMs));
  const starts = Array.from({ length: columns }, (_, index) => firstMs + index * stepMs);
  const byStart = new Map(timeline.map(({ start, decisions }) => [Date.parse(start), decisions]));
  const highest = Math.max(1, ...timeline.map(({ decisions }) => total(Object.values(decisions))));

  function column(start: number): JSX.Element {
    const decisions = byStart.get(start);
    if (!decisions) return <span key={start} class="column" />;
    const title = [when(start), ...DECISIONS.map((each) => `${each} ${decisions[each]}`)].join("\n");
    return (
      <a
        key={start}
        class="column"
        title={title}
        href={behind({ from: isoTime(start), to: isoTime(start + stepMs - 1) })}
      >
        {DECISIONS.map((each) => (
          <i key={each} class={each.toLowerCase()} style={{ height: `${(100 * decisions[each]) / highest}%` }} />
        ))}
      </a>
    );
  }

  return (
    <figure class="timeline" aria-label="Decisions over time">
      <span class="peak">{count(highest)}</span>
      <div class="columns">{starts.map(column)}</div>
      <figcaption>
        <span>{when(from)}</span>
        <span>{when(to)}</span>
      </figcaption>
    </figure>
  );
}
