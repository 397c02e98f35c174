export const PROVIDERS = ["openai", "anthropic", "gemini"] as const;
export type SchemaProvider = (typeof PROVIDERS)[number];

/** What a provider's structured output takes of JSON Schema, beside types, properties, items, unions and references. */
export interface Dialect {
  /** The keywords that it takes, each with a test of the keyword's value. */
  keeps: Record<string, (value: unknown) => boolean>;
  /** Every object must list its keys, every value must have a type, and the root must be an object. */
  isClosed: boolean;
  hasOptionalKeys: boolean;
  hasConst: boolean;
  /** Listed values may stand beside a list of types. */
  hasMixedEnums: boolean;
  hasTuples: boolean;
  recursion: "anywhere" | "in optional keys" | "nowhere";
  limits: Partial<Record<"properties" | "levels" | "enum values" | "characters" | "optional keys" | "unions", number>>;
}

const alwaysKeep = (...keywords: string[]): Dialect["keeps"] =>
  Object.fromEntries(keywords.map((keyword) => [keyword, () => true]));

const COMMON_FORMATS = ["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];
const LOOKAROUND_OR_BACKREFERENCE = /\(\?<?[=!]|\\[1-9k]/;
const WORD_BOUNDARY_OR_LONG_REPEAT = /\\[bB]|\{\d*,?\d{2,}\}/;

export const DIALECTS: Record<SchemaProvider, Dialect> = {
  openai: {
    keeps: {
      ...alwaysKeep(
        "title",
        "description",
        "minimum",
        "maximum",
        "exclusiveMinimum",
        "exclusiveMaximum",
        "multipleOf",
        "minItems",
        "maxItems",
      ),
      pattern: (pattern) => !LOOKAROUND_OR_BACKREFERENCE.test(String(pattern)),
      format: (format) => COMMON_FORMATS.includes(String(format)),
    },
    isClosed: true,
    hasOptionalKeys: false,
    hasConst: true,
    hasMixedEnums: true,
    hasTuples: false,
    recursion: "anywhere",
    limits: { properties: 5_000, levels: 10, "enum values": 1_000, characters: 120_000 },
  },
  anthropic: {
    keeps: {
      ...alwaysKeep("title", "description"),
      minItems: (count) => Number(count) <= 1,
      pattern: (pattern) =>
        !LOOKAROUND_OR_BACKREFERENCE.test(String(pattern)) && !WORD_BOUNDARY_OR_LONG_REPEAT.test(String(pattern)),
      format: (format) => [...COMMON_FORMATS, "uri"].includes(String(format)),
    },
    isClosed: true,
    hasOptionalKeys: true,
    hasConst: true,
    hasMixedEnums: false,
    hasTuples: false,
    recursion: "nowhere",
    limits: { "optional keys": 24, unions: 16 },
  },
  gemini: {
    keeps: {
      ...alwaysKeep("title", "description", "minimum", "maximum", "minItems", "maxItems"),
      format: (format) => ["date-time", "date", "time"].includes(String(format)),
    },
    isClosed: false,
    hasOptionalKeys: true,
    hasConst: false,
    hasMixedEnums: true,
    hasTuples: true,
    recursion: "in optional keys",
    limits: {},
  },
};
