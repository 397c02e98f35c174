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

let codes: Set<string> | undefined;

export function isCurrencyCode(code: string): boolean {
  codes ??= new Set([...Intl.supportedValuesOf("currency"), ...PLACES.keys()]);
  return codes.has(code);
}
