/** Options are typed, but the CLI and wrangler do not check types, and one that is misspelt must not switch a check off. */
export function unknownOptions(options: object, known: readonly string[]): string[] {
  return Object.keys(options)
    .filter((name) => !known.includes(name))
    .map((name) => `there is no option "${name}". The options are ${known.join(", ")}.`);
}

export function checkOptions<Options extends object>(
  owner: string,
  options: Options,
  known: readonly (keyof Options & string)[],
): void {
  const [mistake] = unknownOptions(options, known);
  if (mistake) throw new TypeError(`${owner}: ${mistake}`);
}

/** The mistake, or false if the value is left out or is one of the choices. */
export function unknownChoice(name: string, value: unknown, choices: readonly unknown[]): string | false {
  if (value === undefined || choices.includes(value)) return false;
  return `${name} is ${JSON.stringify(value)}, and must be one of ${choices.join(", ")}.`;
}
