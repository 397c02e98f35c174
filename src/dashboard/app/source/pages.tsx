import type { JSX } from "preact";
import type { PositionedText, SourceSpan } from "../../../engine/request/positioned-text.ts";
import { type Mark, MarkedText } from "./marks.tsx";

/** A source gives no page's size, so each is taken to be A4. */
const PAGE_HEIGHT = 141;
/** Of a letter, as a share of its height. */
const LETTER_WIDTH = 0.56;
const BOTTOM_MARGIN = 0.04;

/** Each text with the offset at which it starts, where one character parts it from the next. */
function withOffsets<Item>(items: Item[], textOf: (item: Item) => string): [Item, number][] {
  let offset = 0;
  return items.map((item) => {
    const start = offset;
    offset += textOf(item).length + 1;
    return [item, start];
  });
}

/** In hundredths of the page's width. The letters are as large as fit the box. */
function styleOf({ text, box: [left, top, right, bottom] }: SourceSpan): Record<string, string> {
  const size = Math.min(0.9 * PAGE_HEIGHT * (bottom - top), (100 * (right - left)) / (LETTER_WIDTH * text.length));
  return { left: `${100 * left}cqw`, top: `${PAGE_HEIGHT * top}cqw`, fontSize: `${size}cqw` };
}

function Page({ number, children }: { number: number | undefined; children: JSX.Element }): JSX.Element {
  return (
    <div class="page">
      {number !== undefined && <small>Page {number}</small>}
      {children}
    </div>
  );
}

/** A document as its pages. Markup in it stays text. */
export function Pages({ source, marks }: { source: string | PositionedText; marks: Mark[] }): JSX.Element[] {
  if (typeof source === "string") {
    const pages = withOffsets(source.split("\f"), String);
    return pages.map(([text, offset], index) => (
      <Page key={offset} number={pages.length > 1 ? index + 1 : undefined}>
        <pre>
          <MarkedText text={text} offset={offset} marks={marks} />
        </pre>
      </Page>
    ));
  }
  const pages = Map.groupBy(
    withOffsets(source.spans, ({ text }) => text),
    ([{ page }]) => page,
  );
  return [...pages]
    .sort(([a], [b]) => a - b)
    .map(([number, spans]) => {
      const lowest = spans.reduce((most, [{ box }]) => Math.max(most, box[3]), 0);
      return (
        <Page key={number} number={number}>
          <div class="sheet" style={{ height: `${PAGE_HEIGHT * (lowest + BOTTOM_MARGIN)}cqw` }}>
            {spans.map(([span, offset]) => (
              <span key={offset} style={styleOf(span)}>
                <MarkedText text={span.text} offset={offset} marks={marks} />
              </span>
            ))}
          </div>
        </Page>
      );
    });
}
