import { getKey, isObject } from "../values/json.ts";
import type { PathStep } from "../values/path.ts";
import { fromPointer, getAt, type Step } from "../values/pointer.ts";

export type SchemaNode = Record<string, unknown>;

/** Gives the one of these schemas that a value fits, if any. */
export type Choose = (branches: SchemaNode[]) => SchemaNode | undefined;

const nodesIn = (value: unknown): SchemaNode[] => (Array.isArray(value) ? value.filter(isObject) : []);
const typesOf = (node: SchemaNode): unknown[] => (node.type === undefined ? [] : [node.type].flat());
const choicesOf = (node: SchemaNode): unknown[] | undefined =>
  "const" in node ? [node.const] : Array.isArray(node.enum) ? node.enum : undefined;

function schemasOfKey({ properties, patternProperties, additionalProperties }: SchemaNode, key: string): unknown[] {
  const named: unknown[] = [getKey(properties, key)].filter((schema) => schema !== undefined);
  for (const [pattern, schema] of isObject(patternProperties) ? Object.entries(patternProperties) : [])
    if (new RegExp(pattern, "u").test(key)) named.push(schema);
  return named.length > 0 ? named : [additionalProperties];
}

/** What a JSON Schema says about one place in a value, with references and unions laid side by side. */
export class Shape {
  readonly #root: SchemaNode;
  readonly nodes: SchemaNode[];

  private constructor(root: SchemaNode, nodes: SchemaNode[]) {
    this.#root = root;
    this.nodes = nodes;
  }

  static of(root: SchemaNode, choose?: Choose, start: SchemaNode = root): Shape {
    return new Shape(root, []).#expand([start], choose);
  }

  /** Without a value to choose by, every branch of a union stands. */
  #expand(starts: unknown[], choose: Choose | undefined): Shape {
    const nodes = new Set(starts.filter(isObject));
    for (const node of nodes) {
      const target = typeof node.$ref === "string" ? getAt(this.#root, fromPointer(node.$ref)) : undefined;
      const unions = [node.anyOf, node.oneOf].map(nodesIn).filter(({ length }) => length > 0);
      const conditional = choose && isObject(node.if) && (choose([node.if]) ? node.then : node.else);
      const branches = choose ? unions.map(choose) : unions.flat();
      for (const next of [target, ...branches, ...nodesIn(node.allOf), conditional])
        if (isObject(next)) nodes.add(next);
    }
    return new Shape(this.#root, [...nodes]);
  }

  child(step: Step | PathStep, choose?: Choose): Shape {
    return this.#expand(
      this.nodes.flatMap((node) => {
        if (typeof step === "string") return schemasOfKey(node, step);
        if (typeof step === "number") return [getKey(node.prefixItems, step) ?? node.items];
        return [node.items, ...nodesIn(node.prefixItems)];
      }),
      choose,
    );
  }

  at(steps: readonly (Step | PathStep)[]): Shape {
    return steps.reduce<Shape>((shape, step) => shape.child(step), this);
  }

  /** Leaves out the branches of a union whose tags the object does not carry. */
  narrowedTo(value: unknown): Shape {
    if (this.nodes.length < 2 || !isObject(value)) return this;
    const hasTags = (node: SchemaNode): boolean =>
      Object.entries(isObject(node.properties) ? node.properties : {}).every(([key, property]) => {
        const choices = isObject(property) ? choicesOf(property) : undefined;
        return choices?.length !== 1 || choices[0] === (value[key] ?? choices[0]);
      });
    return new Shape(this.#root, this.nodes.filter(hasTags));
  }

  /** Whether the schema says nothing about the value here. */
  get isOpen(): boolean {
    return !this.nodes.some((node) => "type" in node || "properties" in node || "items" in node || choicesOf(node));
  }

  /** The listed values, if only listed values are allowed here. */
  get choices(): unknown[] | undefined {
    const typed = this.nodes.filter((node) => "type" in node || choicesOf(node));
    const lists = typed.map((node) => {
      const types = typesOf(node).filter((type) => type !== "null");
      return (
        choicesOf(node) ?? (types.every((type) => type === "boolean") ? types.flatMap(() => [true, false]) : undefined)
      );
    });
    return lists.length > 0 && lists.every(Boolean) ? lists.flat() : undefined;
  }

  get isNumeric(): boolean {
    return this.admits("number") || this.admits("integer") || this.isDecimal;
  }

  get isDecimal(): boolean {
    const format = this.keyword("format");
    return format === "decimal" || format === "money";
  }

  keyword(name: string): unknown {
    return this.nodes.find((node) => name in node)?.[name];
  }

  admits(type: string): boolean {
    return this.nodes.some(
      (node) => typesOf(node).includes(type) || (type === "null" && choicesOf(node)?.includes(null)),
    );
  }

  declares(key: string): boolean {
    return this.nodes.some((node) => getKey(node.properties, key) !== undefined);
  }

  requires(key: string): boolean {
    return this.nodes.some((node) => Array.isArray(node.required) && node.required.includes(key));
  }

  /** Whether a value can have something at these steps. */
  has(steps: readonly PathStep[]): boolean {
    const [step, ...rest] = steps;
    if (step === undefined || this.isOpen) return true;
    const child = this.child(step);
    const isFreeForm =
      typeof step === "string" ? this.admits("object") && !this.keyword("properties") : this.admits("array");
    return (child.nodes.length > 0 || isFreeForm) && child.has(rest);
  }
}
