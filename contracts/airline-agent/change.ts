import { Decimal, defineContract, identifier, reference } from "assay-gate";
import * as z from "zod";
import {
  BAG_FEE,
  bagsToPayFor,
  bookedLeg,
  fareOf,
  hasSeats,
  hopsOf,
  joinsUp,
  keepsFlights,
  paymentMethod,
} from "./airline.ts";
import {
  context,
  legs,
  ownReservation,
  passengers,
  passengersWereGiven,
  paysByCard,
  reservation,
  traveller,
  userAgrees,
} from "./common.ts";
import { cabin, flights, type Traveller } from "./records.ts";

/** A change may be undone and made again, so only a repeat that follows soon is a duplicate. */
const retention = "1h";

const BALANCE = { message: "The gift card does not cover the difference." };

function covers(paymentId: string, traveller: Traveller, price: Decimal): boolean {
  return paymentMethod(paymentId, traveller)?.amount?.gte(price) ?? true;
}

export const changeFlights = defineContract({
  name: "change-flights",
  version: 1,
  schema: z.strictObject({ reservation_id: identifier(), cabin, flights: legs, payment_id: z.string() }),
  context,
  subject: "context.userId",
  references: { traveller, reservation, flights: reference(flights, "flights[].flight_number") },
  rules: (rule) => [
    ...ownReservation,
    userAgrees,
    rule.check("basic-economy-keeps-flights", ({ value, refs }) => keepsFlights(value.flights, refs.reservation), {
      // After an upgrade its flights could be changed, so both may be done at once.
      when: rule.all(rule.is("refs.reservation.cabin", "basic_economy"), rule.is("cabin", "basic_economy")),
      message: "The flights of a basic economy reservation cannot be changed, only its cabin.",
    }),
    rule.check(
      "same-route",
      ({ value, refs: { reservation, flights } }) =>
        keepsFlights(value.flights, reservation) ||
        joinsUp(hopsOf(value.flights, flights), {
          from: reservation.flights[0]?.origin,
          via: reservation.destination,
          to: reservation.flights.at(-1)?.destination,
        }),
      { message: "List every flight of the trip. Its origin, destination and type cannot change." },
    ),
    rule.each(
      "seats-available",
      "flights[]",
      (leg, { value, refs: { reservation, flights } }) => {
        const isKept = value.cabin === reservation.cabin && bookedLeg(leg, reservation) !== undefined;
        return isKept || hasSeats(leg, flights, value.cabin, reservation.passengers.length);
      },
      { message: "The flight has no such seats on sale for that date." },
    ),
    paysByCard,
    rule.check(
      "balance-covers-difference",
      ({ value, refs: { reservation, flights, traveller } }) => {
        const paid = Decimal.sum(reservation.flights.map(({ price }) => price));
        const difference = fareOf(value.flights, flights, value.cabin, reservation)?.minus(paid);
        return !difference || covers(value.payment_id, traveller, difference.times(reservation.passengers.length));
      },
      BALANCE,
    ),
  ],
  operation: { name: "airline-flights", key: ["reservation_id", "cabin", "flights"], retention },
});

export const changeBags = defineContract({
  name: "change-bags",
  version: 1,
  schema: z.strictObject({
    reservation_id: identifier(),
    total_baggages: z.int(),
    nonfree_baggages: z.int(),
    payment_id: z.string(),
  }),
  context,
  subject: "context.userId",
  references: { traveller, reservation },
  rules: (rule) => [
    ...ownReservation,
    userAgrees,
    rule.compare("bags-only-added", "total_baggages", ">=", "refs.reservation.total_baggages", {
      message: "Checked bags can be added, but not removed.",
    }),
    rule.compare(
      "extra-bags-are-paid",
      "nonfree_baggages",
      "=",
      ({ value, refs }) => bagsToPayFor(value.total_baggages, refs.traveller, refs.reservation),
      { message: "Exactly the bags beyond the free allowance of the membership and cabin are paid for." },
    ),
    paysByCard,
    rule.check(
      "balance-covers-difference",
      ({ value, refs }) => {
        const added = value.nonfree_baggages - refs.reservation.nonfree_baggages;
        return covers(value.payment_id, refs.traveller, Decimal.of(added * BAG_FEE));
      },
      BALANCE,
    ),
  ],
  operation: { name: "airline-bags", key: ["reservation_id", "total_baggages"], retention },
});

export const changePassengers = defineContract({
  name: "change-passengers",
  version: 1,
  schema: z.strictObject({ reservation_id: identifier(), passengers }),
  context,
  subject: "context.userId",
  references: { reservation },
  rules: (rule) => [
    ...ownReservation,
    userAgrees,
    ...passengersWereGiven,
    rule.count("same-number-of-passengers", "passengers[]", {
      min: ({ refs }) => refs.reservation.passengers.length,
      max: ({ refs }) => refs.reservation.passengers.length,
      message: "The number of passengers cannot change.",
    }),
  ],
});
