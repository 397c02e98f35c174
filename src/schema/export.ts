import { isObject } from "../values/json.ts";
import { fromPointer, getAt } from "../values/pointer.ts";
import { DIALECTS, type Dialect, type SchemaProvider } from "./dialects.ts";
import type { Schema } from "./schema.ts";
import { type SchemaNode, Shape } from "./shape.ts";

export class NotExpressibleError extends Error {
  override readonly name = "NotExpressibleError";
}

interface Place {
  /** For messages. */
  path: string;
  level: number;
  /** The references being followed, and whether an optional key lies between each and here. */
  open: Map<string, boolean>;
}

const DECIMAL_PATTERN = "^-?[0-9]+(\\.[0-9]+)?$";
const typeOf = (value: unknown): string => (value === null ? "null" : typeof value);
const oneOrList = (items: unknown[]): unknown => (items.length === 1 ? items[0] : items);

/** A contract's schema as a provider's structured output takes it. What is left out here, the gate still enforces. */
export function exportSchema({ schema }: { schema: Schema }, provider: SchemaProvider): SchemaNode {
  return new Exporter(schema.json, provider).export();
}

class Exporter {
  readonly #root: SchemaNode;
  readonly #provider: SchemaProvider;
  readonly #dialect: Dialect;
  readonly #definitions = new Map<string, { name: string; node: SchemaNode }>();
  readonly #used: Dialect["limits"] = {};

  constructor(root: SchemaNode, provider: SchemaProvider) {
    this.#root = root;
    this.#provider = provider;
    this.#dialect = DIALECTS[provider];
  }

  export(): SchemaNode {
    const place = { path: "", level: 0, open: new Map([["#", false]]) };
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

  #spend(what: keyof Dialect["limits"], amount: number, place: Place): void {
    const used = what === "levels" ? amount : (this.#used[what] ?? 0) + amount;
    this.#used[what] = used;
    if (used > (this.#dialect.limits[what] ?? Infinity))
      this.#refuse(place, `it is past the limit of ${this.#dialect.limits[what]} ${what}`);
  }

  #convert(given: unknown, place: Place): SchemaNode {
    const node = this.#withoutAllOf(isObject(given) ? given : {}, place);
    if (typeof node.$ref === "string") return this.#follow(node.$ref, node, place);
    const shape = Shape.of({ type: node.type, format: node.format });
    const source =
      shape.isDecimal && shape.admits("string")
        ? {
            ...node,
            type: shape.admits("null") ? ["string", "null"] : "string",
            pattern: DECIMAL_PATTERN,
            description: node.description ?? 'A plain decimal number, such as "1234.50"',
          }
        : node;
    const result: SchemaNode = Object.fromEntries(
      Object.entries(source).filter(
        ([keyword, value]) => Object.hasOwn(this.#dialect.keeps, keyword) && this.#dialect.keeps[keyword]?.(value),
      ),
    );

    const choices = "const" in node ? [node.const] : (node.enum as unknown[] | undefined);
    const types = [source.type ?? [...new Set(choices?.map(typeOf) ?? (node.properties ? ["object"] : []))]].flat();
    const branches = node.anyOf ?? node.oneOf;
    const hasOwnForm = types.length > 0 && (!types.includes("object") || node.properties !== undefined);
    if (types.length > 1 || (branches && !hasOwnForm)) this.#spend("unions", 1, place);
    if (Array.isArray(branches) && !hasOwnForm)
      return { ...result, anyOf: branches.map((branch) => this.#convert(branch, place)) };
    if (types.length === 0)
      return this.#dialect.isClosed ? this.#refuse(place, "a value of any type is not allowed") : result;

    result.type = oneOrList(types);
    if (choices) Object.assign(result, this.#choices(choices, "const" in node, place));
    if (types.includes("object")) Object.assign(result, this.#object(node, place));
    if (types.includes("array")) Object.assign(result, this.#array(node, place));
    return result;
  }

  /** Recursion stays a reference. Everything else is written out, which every provider takes. */
  #follow(reference: string, { $ref: _, ...beside }: SchemaNode, place: Place): SchemaNode {
    const target = reference.startsWith("#") ? getAt(this.#root, fromPointer(reference)) : undefined;
    if (!isObject(target)) this.#refuse(place, `the reference ${reference} is not local`);
    const isBehindOptional = place.open.get(reference);
    if (isBehindOptional === undefined)
      return this.#convert({ ...target, ...beside }, { ...place, open: new Map([...place.open, [reference, false]]) });

    const { recursion } = this.#dialect;
    if (recursion === "nowhere" || (recursion === "in optional keys" && !isBehindOptional))
      this.#refuse(place, `recursion is allowed ${recursion.replace("in", "only in")}`);
    if (reference === "#") return { $ref: "#" };
    const known = this.#definitions.get(reference);
    const definition = known ?? { name: `part${this.#definitions.size + 1}`, node: {} };
    if (!known) {
      this.#definitions.set(reference, definition);
      definition.node = this.#convert(target, { ...place, level: 0 });
    }
    return { $ref: `#/$defs/${definition.name}` };
  }

  #withoutAllOf({ allOf, ...node }: SchemaNode, place: Place): SchemaNode {
    if (!Array.isArray(allOf)) return node;
    let merged = node;
    for (const part of allOf.filter(isObject)) {
      const next = this.#withoutAllOf(
        typeof part.$ref === "string" ? (getAt(this.#root, fromPointer(part.$ref)) as SchemaNode) : part,
        place,
      );
      if (next.anyOf || next.oneOf) this.#refuse(place, "an intersection with a union is not allowed");
      const properties =
        merged.properties || next.properties
          ? { ...(next.properties as object), ...(merged.properties as object) }
          : undefined;
      merged = { ...next, ...merged, properties, required: [merged.required ?? [], next.required ?? []].flat() };
    }
    return merged;
  }

  #choices(choices: unknown[], isConst: boolean, place: Place): SchemaNode {
    if (choices.some((choice) => typeOf(choice) === "object"))
      this.#refuse(place, "listed values must not be objects or lists");
    this.#spend("enum values", choices.length, place);
    this.#spend("characters", choices.join("").length, place);
    if (this.#dialect.hasConst) return isConst ? { const: choices[0] } : { enum: choices };
    return choices.every((choice) => typeof choice === "string" || typeof choice === "number") ? { enum: choices } : {};
  }

  #object(node: SchemaNode, place: Place): SchemaNode {
    const { isClosed, hasOptionalKeys } = this.#dialect;
    const inner = (key: string, isOptional: boolean): Place => ({
      path: `${place.path}/${key}`,
      level: place.level + 1,
      open: new Map([...place.open].map(([reference, was]) => [reference, was || isOptional])),
    });
    this.#spend("levels", place.level + 1, place);
    if (!isObject(node.properties)) {
      if (isClosed) this.#refuse(place, "an object must list its keys");
      return isObject(node.additionalProperties)
        ? { additionalProperties: this.#convert(node.additionalProperties, inner("*", true)) }
        : {};
    }
    const keys = Object.keys(node.properties);
    const required = keys.filter((key) => [node.required].flat().includes(key));
    this.#spend("properties", keys.length, place);
    this.#spend("characters", keys.join("").length, place);
    this.#spend("optional keys", keys.length - required.length, place);
    const properties = Object.entries(node.properties).map(([key, child]) => {
      const isOptional = !required.includes(key);
      const converted = this.#convert(child, inner(key, isOptional));
      const needsNull = isOptional && !hasOptionalKeys && !Shape.of(converted).admits("null");
      return [key, needsNull ? { anyOf: [converted, { type: "null" }] } : converted];
    });
    const closed = isClosed || node.additionalProperties === false ? { additionalProperties: false } : {};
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
