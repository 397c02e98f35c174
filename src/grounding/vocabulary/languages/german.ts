import type { Language } from "../language.ts";

export const german: Language = {
  total: "gesamt, gesamtbetrag, gesamtsumme, gesamtpreis, summe, brutto, total",
  final:
    "rechnungsbetrag, rechnungssumme, endbetrag, endsumme, bruttobetrag, bruttosumme, gesamtbrutto, bruttoumsatz, summe brutto, gesamt brutto, rechnungssumme brutto",
  due: "zahlbetrag, zu zahlen, zu bezahlen, zu zahlender betrag, restbetrag, offener betrag, fälliger betrag, restforderung",
  amount: "betrag, umsatz, wert, entgelt",
  subtotal:
    "zwischensumme, zw summe, netto, nettobetrag, nettosumme, nettoumsatz, nettowert, warenwert, positionssumme, basisbetrag, steuerbasisbetrag, bemessungsgrundlage",
  excluding: "ohne, exkl, exklusive",
  including: "inkl, inklusive, einschl",
  ofWhich: "davon, enthalten, enthaltene, enthält, enth, darin",
  tax: "mwst, mwst betrag, ust, mehrwertsteuer, umsatzsteuer, steuer, steuern, steuerbetrag",
  charge: "versand, versandkosten, porto, fracht, verpackung, zuschlag, zuschläge, gebühr, auszahlung",
  tip: "trinkgeld",
  discount: "rabatt, skonto, nachlass, abschlag, abschläge, gutschein",
  rounding: "rundung",
  prepaid: "anzahlung, anzahlungen, vorauszahlung, abschlagszahlung, bereits bezahlt, bereits gezahlt",
  tendered:
    "bar, bargeld, barzahlung, gegeben, geg, bezahlt, erhalten, zahlung, karte, kartenzahlung, kreditkarte, girocard, ec",
  change: "rückgeld, wechselgeld, zurück, retourgeld, restgeld",
  aside:
    "übertrag, menge, anzahl, seitensumme, gespart, punkte, einzelpreis, nettopreis, bruttopreis, gewicht, stammkapital, saldovortrag, offener saldo aus",
  breakdown: "steuerübersicht, mwst übersicht",
  creditNote: "gutschrift, stornorechnung, gutschriftsanzeige",
  credit: "guthaben, gutschriftsbetrag, zu ihren gunsten, erstattungsbetrag",
  issueDate: "rechnungsdatum, belegdatum, ausstellungsdatum",
  date: "datum",
  dueDate:
    "fällig, fälligkeit, fälligkeitsdatum, zahlbar, bis zum, bis spätestens, zahlungsziel, ohne abzug, netto bis, zahlungstermin, eingezogen, abgebucht, ohne skonto",
  otherDate:
    "lieferdatum, leistungsdatum, bestelldatum, bestellung, lieferung, lieferschein, auftrag, zeitraum, anreise, abreise, vertrag, angebot, offerte",
  deadline: "gültig bis, umtausch bis",
  earlyDiscount: "skonto",
  invoice: "rechnung, rechnungs, rech, re nr, rg nr, gutschrift, rechnungskorrektur",
  receipt: "beleg, quittung, bon, kassenbon",
  sale: "vorgang, transaktion",
  otherNumber:
    "kunde, kunden, kd, lieferschein, bestell, bestellung, auftrag, auftrags, angebot, steuer, ust, uid, konto, blz, telefon, tisch, kasse, filiale, artikel, vertrag, seite, hrb, tse, trace, zimmer",
  number: "nummer",
  buyer: "käufer, rechnungsempfänger, rechnungsadresse, lieferadresse, kunde, gast",
  quantity: "menge, anzahl, stück, stk",
  unitPrice: "einzelpreis, preis, stückpreis, nettopreis",
  negation: "kein, keine, keinen, keiner, nicht, ohne, verneint",
  negationAfter: "verneint, ausgeschlossen",
  contrast: "aber, jedoch, sondern",
  settled: "betrag dankend erhalten, dankend erhalten, vollständig bezahlt",
  after: "nach, nach dem, ab, ab dem",
  endOfMonth: "monatsende",
  paid: "bezahlt, gezahlt",
  atOnce: "zahlbar sofort, sofort fällig, sofort ohne abzug",
  paymentTerms: "netto",
};
