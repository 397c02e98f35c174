export const PROVIDERS = ["openai", "anthropic", "gemini"] as const;
export type SchemaProvider = (typeof PROVIDERS)[number];

/** What a provider's structured output takes of JSON Schema, beside types, properties, items, unions and references. */
export interface Dialect {
  keeps: Record<string, (value: unknown) => boolean>;
  /** Every object must list its keys, every value must have a type, and the root must be an object. */
  isClosed: boolean;
  hasOptionalKeys: boolean;
  hasConst: boolean;
  hasTuples: boolean;
  recursion: "anywhere" | "in optional keys" | "nowhere";
  limits: Partial<Record<"properties" | "levels" | "enum values" | "characters" | "optional keys" | "unions", number>>;
}

const always = (): boolean => true;
const keep = (keywords: string): Dialect["keeps"] =>
  Object.fromEntries(keywords.split(" ").map((keyword) => [keyword, always]));
const FORMATS = ["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];
const hasNoLookaround = (pattern: unknown): boolean => !/\(\?<?[=!]|\\[1-9k]/.test(String(pattern));

export const DIALECTS: Record<SchemaProvider, Dialect> = {
  openai: {
    keeps: {
      ...keep("title description minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems"),
      pattern: hasNoLookaround,
      format: (format) => FORMATS.includes(String(format)),
    },
    isClosed: true,
    hasOptionalKeys: false,
    hasConst: true,
    hasTuples: false,
    recursion: "anywhere",
    limits: { properties: 5_000, levels: 10, "enum values": 1_000, characters: 120_000 },
  },
  anthropic: {
    keeps: {
      ...keep("title description"),
      minItems: (count) => Number(count) <= 1,
      pattern: (pattern) => hasNoLookaround(pattern) && !/\\[bB]|\{\d*,?\d{2,}\}/.test(String(pattern)),
      format: (format) => [...FORMATS, "uri"].includes(String(format)),
    },
    isClosed: true,
    hasOptionalKeys: true,
    hasConst: true,
    hasTuples: false,
    recursion: "nowhere",
    limits: { "optional keys": 24, unions: 16 },
  },
  gemini: {
    keeps: {
      ...keep("title description minimum maximum minItems maxItems"),
      format: (format) => ["date-time", "date", "time"].includes(String(format)),
    },
    isClosed: false,
    hasOptionalKeys: true,
    hasConst: false,
    hasTuples: true,
    recursion: "in optional keys",
    limits: {},
  },
};
