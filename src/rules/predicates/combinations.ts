import type { ItemsPath } from "../../contract/paths.ts";
import type { Scope } from "../../contract/rule.ts";
import { namesNoItem, parsePath, pointerOf } from "../../values/path.ts";
import type { Predicate } from "./predicate.ts";
import { combinedTruth, remembered } from "./predicate.ts";

/** What a predicate takes over from its parts. */
function madeOf(name: string, parts: Predicate[]): Pick<Predicate, "definition" | "paths" | "subjects"> {
  return {
    definition: { [name]: parts },
    paths: parts.flatMap(({ paths }) => paths),
    subjects: parts.flatMap(({ subjects }) => subjects),
  };
}

/** Parts are tested in order, so an earlier clause can guard a later one. */
function junction(name: "all" | "any", parts: Predicate[]): Predicate {
  const decisive = name === "any";
  const text = `(${parts.map((part) => part.text).join(name === "any" ? " or " : " and ")})`;
  return {
    ...madeOf(name, parts),
    text,
    test: (run, at) => combinedTruth(parts, decisive, (part) => part.test(run, at)),
    explain(run, at) {
      const deciding = parts.find((part) => part.test(run, at) === decisive);
      return deciding ? deciding.explain(run, at) : { ...parts[0]?.explain(run, at), clause: text };
    },
  };
}

/**
 * Every part is true.
 * @example rule.all(rule.present("name"), rule.is("state", "PAID"))
 */
export function all(...parts: Predicate[]): Predicate {
  return junction("all", parts);
}

/**
 * At least one part is true.
 * @example rule.any(rule.present("email"), rule.present("phone"))
 */
export function any(...parts: Predicate[]): Predicate {
  return junction("any", parts);
}

/**
 * The part is false.
 * @example rule.not(rule.is("decision", "REJECT"))
 */
export function not(part: Predicate): Predicate {
  return {
    ...madeOf("not", [part]),
    text: `not ${part.text}`,
    test(run, at) {
      const truth = part.test(run, at);
      return truth === undefined ? undefined : !truth;
    },
    explain(run, at) {
      const reason = part.explain(run, at);
      return { ...reason, clause: `not ${reason.clause}` };
    },
  };
}

/**
 * Where the premise is true, so is the conclusion.
 * @example rule.implies(rule.holds("total", ">", 50), rule.present("approver"))
 */
export function implies(premise: Predicate, conclusion: Predicate): Predicate {
  return {
    ...madeOf("implies", [premise, conclusion]),
    text: `(if ${premise.text} then ${conclusion.text})`,
    test: any(not(premise), conclusion).test,
    explain(run, at) {
      const reason = conclusion.explain(run, at);
      return { ...reason, clause: `${reason.clause}, as ${premise.text}` };
    },
  };
}

/**
 * The clause is true of at least one item of the list.
 * @example rule.some("lines[]", rule.is("lines[].category", "MEAL"))
 */
export function some<S extends Scope>(items: ItemsPath<S>, part: Predicate): Predicate {
  const path = parsePath(items);
  const text = `${part.text} for some item`;
  const paths = [path, ...part.paths];
  return {
    definition: { some: [items, part] },
    text,
    paths,
    subjects: part.subjects.filter(({ lists }) => !lists.includes(path.lists.at(-1) ?? "")),
    test: remembered(paths, (run, at) =>
      namesNoItem(path, at) ? undefined : run.select(path, at).some((item) => part.test(run, item.at)),
    ),
    explain: (_, at) => ({ clause: text, path: pointerOf(path, at), actual: "no such item" }),
  };
}
