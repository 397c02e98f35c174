// The vocabulary of tables, as patterns for text in lower case and without accents.
// One argument a language: English, German, French, Spanish, Malay and Indonesian, Chinese.
const anyWord = (...languages: string[]): string => `(?:${languages.join("|")})`;
/** Chinese has no spaces, so only Latin letters mark where a word goes on. */
const word = (...languages: string[]): string => `(?<![a-z])${anyWord(...languages)}(?![a-z])`;

/** A column of figures that are only intended. */
export const PLANNED = new RegExp(
  word(
    "budget(?:s|ed)?|forecast(?:s|ed)?|plan(?:s|ned)?|targets?|guidance|outlook",
    "prognose|soll",
    "previsions?|prevu",
    "presupuesto|previsto",
    "anggaran|belanjawan|proyeksi",
    "预算|预测|计划",
  ),
);

export const YEAR = /^(?:19|20)\d\d$/;

export const PART_OF_YEAR = new RegExp(
  word(
    "q[1-4]|h[12]|quarters?|(?:three|six|nine) months",
    "quartal|halbjahr",
    "trimestre|semestre",
    "kuartal|triwulan",
    "季度|半年",
  ),
);

const FULL_YEAR = word(
  "fy|(?:full|fiscal)[ -]year|(?:for the )?(?:fiscal )?years? ended|(?:for the )?(?:twelve|12) months",
  "gesamtjahr|geschaftsjahr",
  "exercice",
  "ejercicio",
  "tahun penuh",
  "全年",
);

/** The column of a whole year, where its quarters stand beside it. */
export const WHOLE_YEAR = new RegExp(`^(?:\\d{4}[ 年]*)?${FULL_YEAR}`);

/** Takes what follows out of a stated scale. */
export const EXCEPT = word("except", "au(?:ss|ß)er", "sauf", "excepto", "kecuali");

const EACH_SHARE = word(
  "per (?:\\w+ ){0,2}(?:share|unit)|eps",
  "(?:je|pro) aktie",
  "par action",
  "por accion",
  "per saham|sesaham",
  "每股",
);

/** A row that is never scaled. */
export const PER_SHARE = new RegExp(`^(?!.*${EXCEPT}).*${EACH_SHARE}`);

/** A row that names no more than its being a total. */
export const BARE_TOTAL = new RegExp(`^${anyWord("total", "summe|gesamt", "jumlah", "合计|总计")}$`);

/** What a bracket after a label holds when it is no part of the name. */
export const REMARK = anyWord("notes? |includ|see ", "inkl|siehe ", "dont |voir ", "nota |ver ", "catatan ", "附注");

/** The scale of share counts, which is not that of amounts. */
export const SCALE_OF_SHARES = /(?<!and (?:number of )?)\b(?:shares?|units)(?: amounts| data)? in \w+/g;

/** Marks a line as a statement of scale, where "millions of customers" is only prose. */
export const STATES_SCALE = new RegExp(
  anyWord("\\bin |, except |\\bof (?:u\\.?s\\.? )?(?:dollars|euros|pounds)", "\\ben ", "\\bdalam ", "单", "[($€£]"),
);

/** The numbering before a row's name. */
export const NUMBERING = /^\s*(?:(?:\d\d?|[ivx]{1,4})[.)] |[一二三四五六七八九十]、|[加减]:)/;

/** The heading of a column that refers to the notes. */
export const NOTE_COLUMN = new RegExp(`${word("notes?", "anhang", "notas?", "catatan", "附注")}$`);
