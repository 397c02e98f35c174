import type { Language } from "./language.ts";
import { arabic } from "./languages/arabic.ts";
import { chinese } from "./languages/chinese.ts";
import { croatian } from "./languages/croatian.ts";
import { czech } from "./languages/czech.ts";
import { danish } from "./languages/danish.ts";
import { dutch } from "./languages/dutch.ts";
import { english } from "./languages/english.ts";
import { estonian } from "./languages/estonian.ts";
import { finnish } from "./languages/finnish.ts";
import { french } from "./languages/french.ts";
import { german } from "./languages/german.ts";
import { greek } from "./languages/greek.ts";
import { hebrew } from "./languages/hebrew.ts";
import { hindi } from "./languages/hindi.ts";
import { hungarian } from "./languages/hungarian.ts";
import { indonesian } from "./languages/indonesian.ts";
import { italian } from "./languages/italian.ts";
import { japanese } from "./languages/japanese.ts";
import { korean } from "./languages/korean.ts";
import { norwegian } from "./languages/norwegian.ts";
import { polish } from "./languages/polish.ts";
import { portuguese } from "./languages/portuguese.ts";
import { romanian } from "./languages/romanian.ts";
import { russian } from "./languages/russian.ts";
import { spanish } from "./languages/spanish.ts";
import { swedish } from "./languages/swedish.ts";
import { thai } from "./languages/thai.ts";
import { turkish } from "./languages/turkish.ts";
import { ukrainian } from "./languages/ukrainian.ts";
import { vietnamese } from "./languages/vietnamese.ts";

/** By language tag. */
export const LANGUAGES: Readonly<Record<string, Language>> = {
  en: english,
  de: german,
  fr: french,
  es: spanish,
  pt: portuguese,
  it: italian,
  nl: dutch,
  pl: polish,
  cs: czech,
  sv: swedish,
  da: danish,
  nb: norwegian,
  fi: finnish,
  et: estonian,
  hu: hungarian,
  ro: romanian,
  hr: croatian,
  tr: turkish,
  el: greek,
  ru: russian,
  uk: ukrainian,
  ar: arabic,
  he: hebrew,
  hi: hindi,
  ja: japanese,
  ko: korean,
  zh: chinese,
  id: indonesian,
  th: thai,
  vi: vietnamese,
};

export const wordsIn = (language: Language, entry: keyof Language): string[] => language[entry]?.split(", ") ?? [];

/** The words of these entries in every language. */
export function words(...entries: (keyof Language)[]): readonly string[] {
  const all = Object.values(LANGUAGES).flatMap((language) => entries.flatMap((entry) => wordsIn(language, entry)));
  return [...new Set(all)];
}
