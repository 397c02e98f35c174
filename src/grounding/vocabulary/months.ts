import { MONTHS } from "./cldr.ts";

/** Short forms and older spellings that tills print and CLDR does not list. Commas part the twelve months. */
const ALSO_PRINTED = ",peb,maerz mrz,,,,juil,agt ags,sept setiembre,,nop,";

let months: Map<string, Map<string, number>> | undefined;

function monthsByName(): Map<string, Map<string, number>> {
  const byName = new Map<string, Map<string, number>>();
  for (const [language, names] of Object.entries({ ...MONTHS, und: ALSO_PRINTED })) {
    for (const [index, forms] of names.split(",").entries()) {
      for (const name of forms.match(/\S+/g) ?? []) {
        const byLanguage = byName.getOrInsertComputed(name, () => new Map<string, number>());
        byLanguage.set(language, index + 1);
      }
    }
  }
  return byName;
}

/** The months that a name without accents can be. "Listopad" is October in Croatian and November in Polish. */
export function monthsNamed(name: string, language: string | undefined): number[] {
  months ??= monthsByName();
  const byLanguage = months.get(name);
  const own = byLanguage?.get(language ?? "");
  return own ? [own] : [...new Set(byLanguage?.values())];
}
