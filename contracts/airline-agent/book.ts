import { Decimal, defineContract, identifier, money, reference } from "assay-gate";
import * as z from "zod";
import { BAG_FEE, bagsToPayFor, fareOf, hasSeats, hopsOf, INSURANCE_FEE, joinsUp, paymentMethod } from "./airline.ts";
import { context, legs, ownAccount, passengers, passengersWereGiven, traveller, userAgrees } from "./common.ts";
import { cabin, flights } from "./records.ts";

const MOST_OF_EACH = { certificate: 1, credit_card: 1, gift_card: 3 };

export default defineContract({
  name: "book-reservation",
  version: 1,
  schema: z.strictObject({
    user_id: z.string(),
    origin: identifier(),
    destination: identifier(),
    flight_type: z.enum(["one_way", "round_trip"]),
    cabin,
    flights: legs,
    passengers,
    payment_methods: z.array(z.strictObject({ payment_id: z.string(), amount: money() })).min(1),
    total_baggages: z.int().min(0),
    nonfree_baggages: z.int().min(0),
    insurance: z.enum(["yes", "no"]),
  }),
  context,
  subject: "context.userId",
  references: { traveller, flights: reference(flights, "flights[].flight_number") },
  rules: (rule) => [
    ownAccount,
    userAgrees,
    rule.count("five-passengers", "passengers[]", { max: 5, message: "A reservation has at most five passengers." }),
    ...passengersWereGiven,
    rule.each(
      "seats-available",
      "flights[]",
      (leg, { value, refs }) => hasSeats(leg, refs.flights, value.cabin, value.passengers.length),
      { message: "The flight has no such seats on sale for that date." },
    ),
    rule.sorted("flights-in-order", "flights[].date"),
    rule.check(
      "flights-make-the-trip",
      ({ value: { origin, destination, flight_type, flights }, refs }) =>
        joinsUp(hopsOf(flights, refs.flights), {
          from: origin,
          via: destination,
          to: flight_type === "round_trip" ? origin : destination,
        }),
      { message: "The flights must lead from the origin to the destination, and back for a round trip." },
    ),
    rule.compare(
      "extra-bags-are-paid",
      "nonfree_baggages",
      "=",
      ({ value, refs }) => bagsToPayFor(value.total_baggages, refs.traveller, value),
      { message: "Exactly the bags beyond the free allowance of the membership and cabin are paid for." },
    ),
    rule.oneOf("payment-in-profile", "payment_methods[].payment_id", "refs.traveller.payment_methods[].id", {
      message: "Every payment method must be in the user's profile.",
    }),
    rule.range("payment-not-negative", "payment_methods[].amount", { min: 0 }),
    rule.check(
      "few-payment-methods",
      ({ value, refs }) => {
        const sources = value.payment_methods.map(
          ({ payment_id }) => paymentMethod(payment_id, refs.traveller)?.source,
        );
        return Object.entries(MOST_OF_EACH).every(
          ([kind, most]) => sources.filter((each) => each === kind).length <= most,
        );
      },
      { message: "A reservation takes at most one certificate, one credit card and three gift cards." },
    ),
    rule.check(
      "payments-match-price",
      ({ value, refs }) => {
        const fare = fareOf(value.flights, refs.flights, value.cabin);
        const each = fare?.plus(value.insurance === "yes" ? INSURANCE_FEE : 0);
        const price = each?.times(value.passengers.length).plus(value.nonfree_baggages * BAG_FEE);
        const paid = Decimal.sum(value.payment_methods.map(({ amount }) => amount));
        return !price || price.eq(paid);
      },
      { message: "The payments must add up to all passengers' fares and insurance, and the extra bags." },
    ),
  ],
  operation: {
    name: "airline-booking",
    key: ["context.userId", "cabin", "flights", "passengers"],
    holds: [
      {
        amount: "payment_methods[].amount",
        against: "refs.traveller.payment_methods[].amount",
        on: ["payment_methods[].payment_id", "refs.traveller.payment_methods[].id"],
        optional: true,
        lag: "1m",
      },
    ],
    retention: "1d",
  },
});
