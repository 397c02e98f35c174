import type { Role } from "./role.ts";

// One line a language: English, German, French, Spanish, Malay and Indonesian, Chinese.
const words = (...lines: string[]): string[] => lines.flatMap((line) => line.split(", "));

/** The amount that a bill asks for, in the words of seven languages. Spread it to add your own. */
export const AMOUNT_PAYABLE: Role = {
  labels: words(
    "total, totals, ttl, tot, tl, total amount, total amt, total charged, total charges, total price, total cost, total fare, total sales, due, net amount, nett amount, net amt, bill amount, bill amt, invoice amount",
    "gesamt, gesamtbetrag, gesamtsumme, gesamtpreis, summe, brutto, bruttobetrag",
    "montant total",
    "importe total, monto total",
    "jumlah, total harga, total belanja, tagihan",
    "合计, 合計, 总计, 總計, 总额, 总金额, 共计",
  ),
  final: words(
    "grand total, final total, net total, nett total, total due, amount due, balance due, payable, to pay, to be paid, please pay, invoice total, total rounded, rounded total, total amt rounded, after rounding, after adj, after adjustment",
    "rechnungsbetrag, rechnungssumme, endbetrag, endsumme, zahlbetrag, zu zahlen, zu zahlender betrag",
    "total ttc, montant ttc, ttc, à payer, montant dû, total général",
    "a pagar, total factura, total general",
    "jumlah besar, jumlah keseluruhan, jumlah bersih, perlu dibayar, total bayar, total tagihan, total akhir",
    "价税合计, 應付, 应付, 应收, 实付, 大写, 小写",
  ),
  vague: words("amount, amt, net, nett, sum, balance", "betrag", "montant", "importe", "amaun", "金额"),
  partial: words(
    "subtotal, subttl, sub ttl, excl, excluding, excluded, exclusive, exc, ex, before, bef, net sales, gross amount, gross amt",
    "zwischensumme, netto, nettobetrag, nettosumme, ohne",
    "sous-total, ht, hors",
    "base imponible, sin iva, neto",
    "subjumlah, jumlah kecil, sebelum",
    "小计, 小計, 不含税",
  ),
  charges: words(
    "tax, taxes, vat, gst, sst, hst, service, serv, srv, svc, charge, charges, chg, fee, tip, gratuity, shipping, delivery, freight",
    "mwst, ust, mehrwertsteuer, umsatzsteuer, steuer, versand, versandkosten, trinkgeld",
    "tva, frais, pourboire",
    "iva, impuesto, impuestos, propina, envío",
    "cukai, pajak, ppn, pb, layanan, biaya",
    "税额, 税, 运费, 服务费",
  ),
  adjustments: words(
    "discount, disc, voucher, coupon, rounding, round, rnd, adj, adjustment, deposit, prepaid, prepayment, less",
    "rabatt, skonto, anzahlung, rundung",
    "remise, acompte, arrondi",
    "descuento, anticipo, redondeo",
    "diskaun, pelarasan, pembundaran, diskon, potongan, pembulatan",
    "折扣, 优惠, 抹零",
  ),
  including: words(
    "incl, including, inclusive, included, includes, inc, with, after",
    "inkl, inklusive",
    "dont, compris",
    "incluido, con",
    "termasuk",
    "含",
  ),
  not: words(
    "qty, quantity, total item, total items, item count, saving, savings, saved, points, supplies, included in total, carried forward, brought forward, page total, previous, weight, limit, due date, unit price",
    "übertrag, menge, anzahl, seitensumme",
    "report, à reporter, quantité",
    "suma y sigue, suma anterior, cantidad, ahorro",
    "kuantiti, jumlah item, jumlah barang, hemat, poin",
    "数量, 承前页, 过次页, 本页",
  ),
  tendered: words(
    "cash, tender, tendered, paid, payment, payments, pay, received, accepted, card, credit, debit, visa, master, mastercard, amex",
    "bar, gegeben, bezahlt, karte, kartenzahlung",
    "espèces, reçu, payé, carte, cb, titre restaurant",
    "efectivo, entregado, pagado, tarjeta",
    "tunai, bayar, bayaran, dibayar, pembayaran, diterima",
    "现金, 实收, 收款, 支付, 已付",
  ),
  change: words(
    "change, change due, changed, cg",
    "rückgeld, wechselgeld, zurück",
    "rendu, monnaie",
    "cambio, vuelto, vuelta",
    "baki, kembali, kembalian",
    "找零, 找赎",
  ),
  breakdown: words(
    "gst summary, gst summ, gst taxable, tax summary, vat summary, gst analysis, vat analysis, tax breakdown, tax code, suggested tip, suggested tips, suggested gratuity, tip guide",
    "ringkasan",
  ),
};

/** What a receipt came to. Rounding to the smallest coin does not make the total before it wrong. */
export const RECEIPT_TOTAL: Role = { ...AMOUNT_PAYABLE, isReceipt: true, cashRounding: "0.05" };

/** What stands before an invoice's own number. */
export const INVOICE_NUMBER: readonly string[] = words(
  "invoice, bill",
  "rechnung, rechnungs, rechnungsnummer, beleg",
  "facture",
  "factura",
  "invois, faktur",
  "发票",
);

/** What stands before the numbers that are mistaken for it. */
export const OTHER_NUMBERS: readonly string[] = words(
  "customer, client, account, delivery, delivery note, order, quote, contract, vat, tax, phone, tel",
  "kunde, kunden, lieferschein, bestell, bestellung, auftrag, auftrags, angebot, steuer",
  "livraison, commande, devis, siret",
  "cliente, albarán, pedido, cif, nif",
  "pelanggan, pesanan",
  "客户, 订单, 送货单, 合同",
);

/** The day by which an invoice is to be paid. */
export const DUE_DATE: Role = {
  labels: words(
    "due, due date, date due, payable by, pay by, pay before",
    "fällig, fälligkeit, fälligkeitsdatum, zahlbar, bis zum, bis spätestens, zahlungsziel",
    "échéance, date d'échéance, date limite, payer avant, règlement",
    "vencimiento, fecha de vencimiento, vence",
    "jatuh tempo, tanggal jatuh tempo, tarikh akhir",
    "到期, 付款期限",
  ),
  not: words("discount, valid, delivery", "skonto, gültig, lieferung", "escompte", "descuento", "diskon", "折扣"),
};

/** The day on which an invoice was made out. */
export const ISSUE_DATE: Role = {
  final: words(
    "invoice date, date of invoice, issue date, date of issue, date issued, issued",
    "rechnungsdatum, belegdatum",
    "date de facture, date de facturation, date d'émission",
    "fecha de factura, fecha de emisión",
    "tarikh invois, tanggal faktur",
    "开票日期",
  ),
  labels: words("date, dated", "datum", "fecha", "tarikh, tanggal", "日期"),
  // As in "Berlin, den 3. März" and "Facture 17 du 12/02/2027".
  vague: words("invoice", "rechnung, den", "facture", "factura"),
  not: [
    ...DUE_DATE.labels,
    ...words(
      "delivery, delivered, order, po, ship, shipping, shipped, despatch, dispatch, service, supply, payment",
      "lieferdatum, leistungsdatum, bestelldatum, bestellung",
      "livraison, commande",
      "entrega, pedido",
      "pengiriman, penghantaran, pesanan",
      "交货, 送货, 订单",
    ),
  ],
};

/** A receipt seldom labels its own date, so this only rules out the deadlines that are printed on it. */
export const RECEIPT_DATE: Role = {
  labels: [],
  not: words(
    "expire, expires, expiry, expiration, valid until, valid till, valid thru, valid through, exchange by, return by, returns by, use by, best before",
    "gültig bis, umtausch bis",
    "valable jusqu'au, expire le",
    "válido hasta, caduca",
    "berlaku hingga, berlaku sampai, sah sehingga, kedaluwarsa",
    "有效期",
  ),
};
