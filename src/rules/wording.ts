import type { Message, Say } from "./kind.ts";
import type { Predicate } from "./predicates/predicate.ts";

const PLACEHOLDER = /\{(\w+)\}/g;

/** Each option that was given, in words. */
export type OptionWords = Record<string, string>;

export function sayer(messages: Record<string, Message>, words: OptionWords): Say<string> {
  return (id, data) => {
    const { code, text } = messages[id] as Message;
    const message = text.replace(PLACEHOLDER, (_, name: string) => String(data?.[name] ?? words[name]));
    return { code, message };
  };
}

/** Such as `total is within bounds (above: 0), when status is "ready"`. */
export function describeRule(template: string, words: OptionWords, when: Predicate | undefined): string {
  const sentence = template.replace(PLACEHOLDER, (_, name: string) => words[name] ?? "?");
  const others = Object.entries(words).filter(([name]) => !template.includes(`{${name}}`));
  const details = others.length > 0 ? ` (${others.map(([name, text]) => `${name}: ${text}`).join(", ")})` : "";
  return sentence + details + (when ? `, when ${when.text}` : "");
}
