import { decimal, defineContract } from "assay-gate";
import * as z from "zod";
import { financialFiguresExample } from "./examples.ts";

/** What income statements call each metric, best first. Any other metric is looked up by its own name. */
const ROW_NAMES = {
  revenue: [
    /^total (net |operating )*(revenues?|sales)( net)?$/,
    /^total (net )?(sales|revenues?) and (other )?(operating )?(revenues?|income)$/,
    /^(net |operating )*(revenues?|sales|turnover)( net)?$/,
    /^total (gross )?(investment income|revenues? .*)$/,
    /^total (?!.*(cost|expense|deferred|market)).*(revenues?|sales)( net)?$/,
    /^(?!.*(cost|expense|deferred|unearned|growth|margin|per |returns|market|gain|loss|tax|administrative)).*\b(revenues?|sales)\b/,
    /^total interest (and \w+ )?income$/,
    /^(umsatz(erlose)?|chiffre d affaires|ingresos( totales)?|(pendapatan|penjualan)( neto| bersih)?|营业(总)?收入)$/,
  ],
  cost_of_revenue: [
    { cost: /^total costs? of (revenues?|sales|goods sold)$/ },
    { cost: /^costs? of (revenues?|sales|(goods|products) sold)$/ },
    { cost: /^costs? of (revenues?|sales|(goods|products) sold) (including|excluding|exclusive of) / },
  ],
  gross_profit: [
    /^(total )?gross (profit|margin)( loss)?$/,
    /^(bruttoergebnis|marge brute|margen bruto|laba (bruto|kotor)|毛利)$/,
  ],
  operating_income: [
    { loss: /^(operating loss|loss from operations)$/ },
    /^(total )?operating (income|profit|loss)( loss| income)?$/,
    /^(income|earnings|profit|loss)( loss| income)? from operations$/,
  ],
  net_income: [
    { loss: "net loss" },
    /^net (income|earnings|profit|loss)( loss| income| earnings)?$/,
    /^net (income|earnings)( loss)? attributable to (?!.*(non ?controlling|minority|participating))/,
    { loss: /^loss for the (financial )?(year|period)$/ },
    /^(profit|loss)( loss| profit)? for the (financial )?(year|period)$/,
    /^(jahresuberschuss|resultat net|resultado del ejercicio|laba (bersih|tahun berjalan)|净利润)$/,
  ],
};

export default defineContract({
  name: "financial-figures",
  version: 1,
  description: "One metric of a financial statement, year by year.",
  schema: z.strictObject({
    metric: z.string().min(1),
    figures: z
      .array(
        z.strictObject({
          year: z.int(),
          value: decimal(),
          scale: z.enum(["none", "thousands", "millions", "billions"]),
        }),
      )
      .min(1),
  }),
  rules: (rule) => [
    rule.unique("one-figure-a-year", "figures[].year"),
    rule.inTable("figure-in-table", "figures[].value", {
      row: "metric",
      rowNames: ROW_NAMES,
      column: "figures[].year",
      scale: "figures[].scale",
    }),
  ],
  example: financialFiguresExample,
});
