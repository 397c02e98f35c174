import type { Document } from "../document/document.ts";
import { type Letters, lettersIn } from "../document/letters.ts";
import { firstIndexFrom, type Span } from "../document/span.ts";

const GRAM_LENGTH = 4;
/** A few searches cost less than building the index does. */
const MAX_SEARCHES_WITHOUT_INDEX = 24;
const MIN_INDEXED_LENGTH = 2_000;

function bucketAt(text: string, at: number, buckets: number): number {
  let hash = 0;
  for (let index = at; index < at + GRAM_LENGTH; index++) hash = Math.imul(hash + text.charCodeAt(index), 0x9e3779b1);
  return (hash >>> 8) % buckets;
}

/** The places of every run of four letters, grouped by its hash and in order within a group. */
interface Grams {
  /** Where each bucket's group starts in `places`. */
  starts: Int32Array;
  places: Int32Array;
}

/** A counting sort. Each bucket's entry holds its size, then its end, and once it is filled from the back, its start. */
function gramsOf(text: string): Grams {
  const count = text.length - GRAM_LENGTH + 1;
  const buckets = count >> 1;
  const starts = new Int32Array(buckets + 1);
  for (let at = 0; at < count; at++) (starts[bucketAt(text, at, buckets)] as number)++;
  for (let bucket = 1; bucket <= buckets; bucket++) (starts[bucket] as number) += starts[bucket - 1] as number;
  const places = new Int32Array(count);
  for (let at = count - 1; at >= 0; at--) {
    const bucket = bucketAt(text, at, buckets);
    (starts[bucket] as number)--;
    places[starts[bucket] as number] = at;
  }
  return { starts, places };
}

/** The letters and digits of some parts of a document, searchable in time that does not grow with their length. */
export class LetterIndex {
  readonly letters: Letters;
  #searches = 0;
  #grams: Grams | undefined;

  constructor(document: Document, spans: readonly Span[]) {
    this.letters = lettersIn(document, spans);
  }

  /** Each place among the letters at which these stand, in order. */
  *placesOf(wanted: string): Generator<number> {
    const { text } = this.letters;
    this.#searches++;
    const isWorthIndexing = this.#searches > MAX_SEARCHES_WITHOUT_INDEX && text.length >= MIN_INDEXED_LENGTH;
    if (!isWorthIndexing || wanted.length < GRAM_LENGTH) {
      for (let at = text.indexOf(wanted); at !== -1 && wanted; at = text.indexOf(wanted, at + 1)) yield at;
      return;
    }
    this.#grams ??= gramsOf(text);
    const { starts, places } = this.#grams;
    let rarest = { offset: 0, places };
    for (let offset = 0; offset + GRAM_LENGTH <= wanted.length; offset++) {
      const bucket = bucketAt(wanted, offset, starts.length - 1);
      const group = places.subarray(starts[bucket], starts[bucket + 1]);
      if (group.length <= rarest.places.length) rarest = { offset, places: group };
    }
    for (let at = firstIndexFrom(rarest.places, Number, rarest.offset); at < rarest.places.length; at++) {
      const place = (rarest.places[at] as number) - rarest.offset;
      if (text.startsWith(wanted, place)) yield place;
    }
  }
}
