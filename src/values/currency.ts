// Intl reports how amounts are displayed, which differs from ISO 4217's minor units (IQD, IDR) and between runtimes.
const CODES_BY_PLACES = {
  0: "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF",
  3: "BHD IQD JOD KWD LYD OMR TND",
  4: "CLF UYW",
};

const PLACES = new Map(
  Object.entries(CODES_BY_PLACES).flatMap(([places, codes]) => codes.split(" ").map((code) => [code, Number(places)])),
);

/** A currency's decimal places in ISO 4217. */
export function currencyPlaces(code: string): number {
  return PLACES.get(code) ?? 2;
}

/** The rest, with some that were withdrawn and still stand on old documents. Each runtime knows a different list. */
const WITH_TWO_PLACES = `
  AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BMD BND BOB BOV BRL BSD BTN BWP BYN BZD CAD CDF CHE CHF CHW
  CNY COP COU CRC CUC CUP CVE CZK DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GTQ GYD HKD HNL HRK HTG HUF
  IDR ILS INR IRR JMD KES KGS KHR KPW KYD KZT LAK LBP LKR LRD LSL MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MXV
  MYR MZN NAD NGN NIO NOK NPR NZD PAB PEN PGK PHP PKR PLN QAR RON RSD RUB SAR SBD SCR SDG SEK SGD SHP SLE SLL SOS SRD
  SSP STN SVC SYP SZL THB TJS TMT TOP TRY TTD TWD TZS UAH USD USN UYU UZS VED VES WST XCD XCG XDR XSU YER ZAR ZMW ZWG
  ZWL`;

const CODES = new Set([...WITH_TWO_PLACES.trim().split(/\s+/), ...PLACES.keys()]);

export const isCurrencyCode = (code: string): boolean => CODES.has(code);
