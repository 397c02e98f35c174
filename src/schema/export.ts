import { isAbsent, isObject } from "../values/json.ts";
import { DIALECTS, type Dialect, type SchemaProvider } from "./dialects.ts";
import type { Schema } from "./schema.ts";
import { type SchemaNode, Shape, targetOf } from "./shape.ts";

export class NotExpressibleError extends Error {
  override readonly name = "NotExpressibleError";
}

type Limit = keyof Dialect["limits"];

interface Place {
  /** For messages. */
  path: string;
  level: number;
  /** The references being followed, and whether an optional key lies between each and here. */
  openReferences: Map<string, boolean>;
}

const DECIMAL_PATTERN = "^-?[0-9]+(\\.[0-9]+)?$";
const typeOf = (value: unknown): string => (value === null ? "null" : typeof value);
const oneOrList = (items: unknown[]): unknown => (items.length === 1 ? items[0] : items);

/**
 * A contract's schema as a provider's structured output takes it. What is left out here, the gate still enforces.
 * Throws if the provider cannot express the schema.
 *
 * @example
 * const json_schema = { name: "refund", strict: true, schema: exportSchema(refund, "openai") };
 */
export function exportSchema({ schema }: { schema: Schema }, provider: SchemaProvider): SchemaNode {
  return new Exporter(schema.json, provider).export();
}

class Exporter {
  readonly #root: SchemaNode;
  readonly #provider: SchemaProvider;
  readonly #dialect: Dialect;
  readonly #definitions = new Map<string, { name: string; node: SchemaNode }>();
  readonly #totals: Dialect["limits"] = {};

  constructor(root: SchemaNode, provider: SchemaProvider) {
    this.#root = root;
    this.#provider = provider;
    this.#dialect = DIALECTS[provider];
  }

  export(): SchemaNode {
    const place = { path: "", level: 0, openReferences: new Map([["#", false]]) };
    const result = this.#convert(this.#root, place);
    if (this.#dialect.isClosed && result.type !== "object") this.#refuse(place, "the root must be one object");
    const definitions = [...this.#definitions.values()].map(({ name, node }) => [name, node]);
    return definitions.length > 0 ? { ...result, $defs: Object.fromEntries(definitions) } : result;
  }

  #refuse({ path }: Place, reason: string): never {
    throw new NotExpressibleError(
      `The schema cannot be expressed for ${this.#provider} at "${path || "/"}": ${reason}.`,
    );
  }

  #checkLimit(what: Limit, amount: number, place: Place): void {
    const limit = this.#dialect.limits[what];
    if (limit !== undefined && amount > limit) this.#refuse(place, `it is past the limit of ${limit} ${what}`);
  }

  /** Adds to a total that is limited over the whole schema. */
  #count(what: Limit, amount: number, place: Place): void {
    const total = (this.#totals[what] ?? 0) + amount;
    this.#totals[what] = total;
    this.#checkLimit(what, total, place);
  }

  #keptKeywords(node: SchemaNode): SchemaNode {
    const { keeps } = this.#dialect;
    const kept = Object.entries(node).filter(
      ([keyword, value]) => Object.hasOwn(keeps, keyword) && keeps[keyword]?.(value),
    );
    return Object.fromEntries(kept);
  }

  #convert(given: unknown, outer: Place): SchemaNode {
    const place = { ...outer, openReferences: new Map(outer.openReferences) };
    const merged = this.#withoutAllOf(isObject(given) ? given : {}, place);
    if (typeof merged.$ref === "string") return this.#follow(merged.$ref, merged, place);
    const node = withDecimalAsText(merged);
    const result = this.#keptKeywords(node);

    const choices = "const" in node ? [node.const] : (node.enum as unknown[] | undefined);
    const types = typesOf(node, choices);
    const branches = node.anyOf ?? node.oneOf;
    // Branches beside a full description only narrow it, so they can be left out.
    const describesItself = types.length > 0 && (!types.includes("object") || node.properties !== undefined);
    if (types.length > 1 || (branches && !describesItself)) this.#count("unions", 1, place);
    if (Array.isArray(branches) && !describesItself) {
      return { ...result, anyOf: branches.map((branch) => this.#convert(branch, place)) };
    }
    if (types.length === 0) {
      if (this.#dialect.isClosed) this.#refuse(place, "a value of any type is not allowed");
      return result;
    }

    if (choices && types.length > 1 && !this.#dialect.hasMixedEnums) {
      const ofType = (type: unknown): unknown[] =>
        choices.filter((choice) => typeOf(choice) === (type === "integer" ? "number" : type));
      const branchOf = (type: unknown): SchemaNode =>
        type === "null" ? { type } : { type, ...this.#choices(ofType(type), false, place) };
      return { ...result, anyOf: types.filter((type) => ofType(type).length > 0).map(branchOf) };
    }

    result.type = oneOrList(types);
    if (choices) Object.assign(result, this.#choices(choices, "const" in node, place));
    if (types.includes("object")) Object.assign(result, this.#object(node, place));
    if (types.includes("array")) Object.assign(result, this.#array(node, place));
    return result;
  }

  /** Recursion stays a reference. Everything else is written out, which every provider takes. */
  #follow(reference: string, { $ref: _, ...beside }: SchemaNode, place: Place): SchemaNode {
    const target = targetOf(this.#root, reference);
    if (!isObject(target)) this.#refuse(place, `the reference ${reference} is not local`);
    const isOpen = place.openReferences.has(reference);
    if (isOpen && beside.properties)
      this.#refuse(place, "a recursive reference with properties beside it is not allowed");
    if (isOpen) return this.#recursiveReference(reference, target, place);
    const openReferences = new Map(place.openReferences).set(reference, false);
    return this.#convert(mergeNodes(beside, target), { ...place, openReferences });
  }

  #recursiveReference(reference: string, target: SchemaNode, place: Place): SchemaNode {
    const { recursion } = this.#dialect;
    const isBehindOptionalKey = place.openReferences.get(reference);
    if (recursion === "nowhere") this.#refuse(place, "recursion is allowed nowhere");
    if (recursion === "in optional keys" && !isBehindOptionalKey) {
      this.#refuse(place, "recursion is allowed only in optional keys");
    }
    if (reference === "#") return { $ref: "#" };
    let definition = this.#definitions.get(reference);
    if (!definition) {
      // It is listed before it is converted, because it refers to itself.
      definition = { name: `part${this.#definitions.size + 1}`, node: {} };
      this.#definitions.set(reference, definition);
      definition.node = this.#convert(target, { ...place, level: 0 });
    }
    return { $ref: `#/$defs/${definition.name}` };
  }

  #withoutAllOf({ allOf, ...node }: SchemaNode, place: Place): SchemaNode {
    if (!Array.isArray(allOf)) return node;
    let merged = node;
    for (const part of allOf.filter(isObject)) {
      // The first reference stays one, so that recursion through it is seen.
      const isSecondReference = typeof part.$ref === "string" && merged.$ref !== undefined;
      const next = isSecondReference ? this.#inlined(part, place) : this.#withoutAllOf(part, place);
      if (next.anyOf || next.oneOf) this.#refuse(place, "an intersection with a union is not allowed");
      merged = mergeNodes(merged, next);
    }
    return merged;
  }

  #inlined({ $ref, ...beside }: SchemaNode, place: Place): SchemaNode {
    const reference = String($ref);
    if (place.openReferences.has(reference))
      this.#refuse(place, "recursion through a second part of `allOf` is not allowed");
    place.openReferences.set(reference, false);
    const target = this.#withoutAllOf(mergeNodes(beside, targetOf(this.#root, reference) as SchemaNode), place);
    return target.$ref === undefined ? target : this.#inlined(target, place);
  }

  #choices(choices: unknown[], isConst: boolean, place: Place): SchemaNode {
    if (choices.some((choice) => typeOf(choice) === "object")) {
      this.#refuse(place, "listed values must not be objects or lists");
    }
    this.#count("enum values", choices.length, place);
    this.#count("characters", choices.join("").length, place);
    if (this.#dialect.hasConst) return isConst ? { const: choices[0] } : { enum: choices };
    return choices.every((choice) => typeof choice === "string" || typeof choice === "number") ? { enum: choices } : {};
  }

  #object(node: SchemaNode, place: Place): SchemaNode {
    const { isClosed, hasOptionalKeys } = this.#dialect;
    this.#checkLimit("levels", place.level + 1, place);
    const isBare = Object.keys(node.properties ?? {}).length === 0 && node.additionalProperties !== false;
    const isMap = isBare || !isObject(node.properties);
    if (isClosed && (isMap || node.patternProperties)) this.#refuse(place, "an object must list its keys");
    if (isMap) {
      if (!isObject(node.additionalProperties) || node.patternProperties) return {};
      return { additionalProperties: this.#convert(node.additionalProperties, placeOfKey(place, "*", true)) };
    }
    const keys = Object.keys(node.properties as object);
    const required = keys.filter((key) => [node.required].flat().includes(key));
    this.#count("properties", keys.length, place);
    this.#count("characters", keys.join("").length, place);
    this.#count("optional keys", keys.length - required.length, place);
    const properties = Object.entries(node.properties as object).map(([key, child]) => {
      const isOptional = !required.includes(key);
      const converted = this.#convert(child, placeOfKey(place, key, isOptional));
      const needsNull = isOptional && !hasOptionalKeys && !Shape.of(converted).admits("null");
      return [key, needsNull ? { anyOf: [converted, { type: "null" }] } : converted];
    });
    const closed =
      isClosed || (node.additionalProperties === false && !node.patternProperties)
        ? { additionalProperties: false }
        : {};
    return { properties: Object.fromEntries(properties), required: hasOptionalKeys ? required : keys, ...closed };
  }

  #array(node: SchemaNode, place: Place): SchemaNode {
    const inner = { ...place, path: `${place.path}/*` };
    const tuple = node.prefixItems ?? node.items;
    if (!Array.isArray(tuple)) return { items: this.#convert(node.items, inner) };
    if (!this.#dialect.hasTuples) this.#refuse(place, "a tuple is not allowed");
    return { prefixItems: tuple.map((item) => this.#convert(item, inner)) };
  }
}

/** Joins the properties and the required keys. Where both nodes say something else, the first wins. */
function mergeNodes(first: SchemaNode, second: SchemaNode): SchemaNode {
  const hasProperties = first.properties || second.properties;
  const properties = hasProperties ? { ...(second.properties as object), ...(first.properties as object) } : undefined;
  const required = [first.required ?? [], second.required ?? []].flat();
  return { ...second, ...first, ...(hasProperties ? { properties } : {}), required };
}

function placeOfKey(parent: Place, key: string, isOptional: boolean): Place {
  const openReferences = new Map(parent.openReferences);
  if (isOptional) {
    for (const reference of openReferences.keys()) openReferences.set(reference, true);
  }
  return { path: `${parent.path}/${key}`, level: parent.level + 1, openReferences };
}

/** Asks for a decimal as text, so that no float rounds it on the way. */
function withDecimalAsText(node: SchemaNode): SchemaNode {
  const shape = Shape.of({ type: node.type, format: node.format });
  if (!shape.isDecimal || !shape.admits("string")) return node;
  return {
    ...node,
    type: shape.admits("null") ? ["string", "null"] : "string",
    pattern: DECIMAL_PATTERN,
    description: node.description ?? 'A plain decimal number, such as "1234.50"',
  };
}

/** The types that a node states, or else those that its listed values or its properties imply. */
function typesOf(node: SchemaNode, choices: unknown[] | undefined): unknown[] {
  if (!isAbsent(node.type)) return [node.type].flat();
  if (choices) return [...new Set(choices.map(typeOf))];
  return node.properties ? ["object"] : [];
}
