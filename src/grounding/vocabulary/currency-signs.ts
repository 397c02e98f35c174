import { isCurrencyCode } from "../../values/currency.ts";
import * as CLDR from "./cldr.ts";

const list = (words: string): string[] => words.split(", ");

/** Signs and words for currencies, beside their ISO codes, and the currencies that each can mean. */
export const CURRENCY_SIGNS: ReadonlyMap<string, string[]> = new Map(
  Object.entries({
    ...CLDR.CURRENCY_SIGNS,
    "$, dollar, dollars":
      "USD, CAD, AUD, NZD, SGD, HKD, TWD, MXN, ARS, CLP, COP, BND, MOP, UYU, DOP, JMD, TTD, BSD, BBD, FJD, XCD, NAD",
    us$: "USD",
    s$: "SGD",
    hk$: "HKD",
    "a$, au$": "AUD",
    "c$, ca$": "CAD",
    mx$: "MXN",
    nz$: "NZD",
    nt$: "TWD",
    "fr, sfr": "CHF",
    "€, euros": "EUR",
    "£": "GBP",
    "¥": "JPY, CNY",
    "元, 圆": "CNY, TWD, HKD",
    "rmb, 人民币, yuan": "CNY",
    美元: "USD",
    "円, yen, 日元": "JPY",
    "rs, ₨": "INR, PKR, LKR, NPR, MUR",
    kr: "SEK, NOK, DKK, ISK",
    kc: "CZK",
    zl: "PLN",
    "kn, kuna": "HRK",
    lei: "RON, MDL",
    "s/": "PEN",
    "руб, рублей, рубля": "RUB, BYN",
    грн: "UAH",
    "baht, บาท": "THB",
    "đ, vnđ": "VND",
    원: "KRW",
    ريال: "SAR, QAR, OMR, YER",
    درهم: "AED, MAD",
    جنيه: "EGP",
    'ש"ח': "ILS",
    "rm, ringgit": "MYR",
    "rp, rupiah": "IDR",
  }).flatMap(([signs, codes]) => list(signs).map((sign) => [sign, list(codes)])),
);

export function isCurrencySign(sign: string | undefined): boolean {
  return sign !== undefined && (CURRENCY_SIGNS.has(sign) || isCurrencyCode(sign.toUpperCase()));
}

/** ISO 4217 gives these minor units, but prices are written without them. */
export const WHOLE_UNIT_CURRENCIES: ReadonlySet<string> = new Set(list("IDR, COP, HUF, IRR, LAK, MMK, UZS"));

/** A till in these regions may print a bare "$" for the region's own currency. */
export const HOME_CURRENCIES: Readonly<Record<string, string>> = { MY: "MYR", ID: "IDR", BR: "BRL", PH: "PHP" };
