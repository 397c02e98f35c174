import { getKey, isAbsent, isObject } from "../values/json.ts";
import type { PathStep } from "../values/path.ts";
import { fromPointer, getAt, type Step } from "../values/pointer.ts";

export type SchemaNode = Record<string, unknown>;

/** What a `$ref` that is a pointer from the root leads to. */
export function targetOf(root: SchemaNode, reference: unknown): unknown {
  const isPointer = typeof reference === "string" && /^#(?:\/|$)/.test(reference);
  return isPointer ? getAt(root, fromPointer(reference.replaceAll("%25", "%"))) : undefined;
}

/** Gives the one of these schemas that a value fits, if any. */
export type Choose = (branches: SchemaNode[]) => SchemaNode | undefined;

const nodesIn = (value: unknown): SchemaNode[] => (Array.isArray(value) ? value.filter(isObject) : []);
const typesOf = (node: SchemaNode): unknown[] => (node.type === undefined ? [] : [node.type].flat());

function choicesOf(node: SchemaNode): unknown[] | undefined {
  if ("const" in node) return [node.const];
  return Array.isArray(node.enum) ? node.enum : undefined;
}

/** Like `choicesOf`, but a boolean counts as a list of true and false. Null as a type adds nothing. */
function choicesOrBooleansOf(node: SchemaNode): unknown[] | undefined {
  const choices = choicesOf(node);
  if (choices) return choices;
  const types = typesOf(node).filter((type) => type !== "null");
  return types.every((type) => type === "boolean") ? types.flatMap(() => [true, false]) : undefined;
}

function schemasOfKey({ properties, patternProperties, additionalProperties }: SchemaNode, key: string): unknown[] {
  const declared = getKey(properties, key);
  const schemas: unknown[] = declared === undefined ? [] : [declared];
  const patterns = isObject(patternProperties) ? Object.entries(patternProperties) : [];
  for (const [pattern, schema] of patterns) {
    if (new RegExp(pattern, "u").test(key)) schemas.push(schema);
  }
  return schemas.length > 0 ? schemas : [additionalProperties];
}

function schemasOfChild(node: SchemaNode, step: Step | PathStep): unknown[] {
  if (typeof step === "string") return schemasOfKey(node, step);
  if (typeof step === "number") return [getKey(node.prefixItems, step) ?? node.items];
  return [node.items, ...nodesIn(node.prefixItems)];
}

/** Without a value to choose by, every branch of a union stands. */
function unionBranches(node: SchemaNode, choose: Choose | undefined): unknown[] {
  const unions = [node.anyOf, node.oneOf].map(nodesIn).filter(({ length }) => length > 0);
  return choose ? unions.map(choose) : unions.flat();
}

/** Without a value to choose by, neither `then` nor `else` stands. */
function conditionalBranch(node: SchemaNode, choose: Choose | undefined): unknown {
  if (!choose || !isObject(node.if)) return undefined;
  return choose([node.if]) ? node.then : node.else;
}

/** A tag is a property with one allowed value. One that the object leaves out contradicts nothing. */
function contradictsTag(value: Record<string, unknown>, { properties }: SchemaNode): boolean {
  if (!isObject(properties)) return false;
  return Object.entries(properties).some(([key, property]) => {
    const choices = isObject(property) ? choicesOf(property) : undefined;
    return choices?.length === 1 && !isAbsent(value[key]) && value[key] !== choices[0];
  });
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

  /** Adds every node that applies through these. The loop also visits the nodes that it adds. */
  #expand(starts: unknown[], choose: Choose | undefined): Shape {
    const nodes = new Set(starts.filter(isObject));
    for (const node of nodes) {
      const target = targetOf(this.#root, node.$ref);
      const applying = [
        target,
        ...unionBranches(node, choose),
        ...nodesIn(node.allOf),
        conditionalBranch(node, choose),
      ];
      for (const next of applying) {
        if (isObject(next)) nodes.add(next);
      }
    }
    return new Shape(this.#root, [...nodes]);
  }

  child(step: Step | PathStep, choose?: Choose): Shape {
    const schemas = this.nodes.flatMap((node) => schemasOfChild(node, step));
    return this.#expand(schemas, choose);
  }

  at(steps: readonly (Step | PathStep)[]): Shape {
    return steps.reduce<Shape>((shape, step) => shape.child(step), this);
  }

  /** Leaves out the branches of a union whose tags the object does not carry. */
  narrowedTo(value: unknown): Shape {
    if (this.nodes.length < 2 || !isObject(value)) return this;
    const possible = this.nodes.filter((node) => !contradictsTag(value, node));
    return new Shape(this.#root, possible);
  }

  /** Whether the schema says nothing about the value here. */
  get isOpen(): boolean {
    return !this.nodes.some((node) => "type" in node || "properties" in node || "items" in node || choicesOf(node));
  }

  /** The listed values, if only listed values are allowed here. */
  get choices(): unknown[] | undefined {
    const typed = this.nodes.filter((node) => "type" in node || choicesOf(node));
    const lists = typed.map(choicesOrBooleansOf);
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

  get declaredKeys(): string[] {
    return [...new Set(this.nodes.flatMap(({ properties }) => (isObject(properties) ? Object.keys(properties) : [])))];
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
