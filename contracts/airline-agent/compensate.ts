import { defineContract, money, reference } from "assay-gate";
import * as z from "zod";
import { hasLegThatIs } from "./airline.ts";
import { context, inConversation, ownAccount, traveller } from "./common.ts";
import { type Flight, flights, type Reservation, reservations, type Traveller } from "./records.ts";

const PER_PASSENGER = { cancelled: 100, delayed: 50 };

/** The certificates that one trip entitles the traveller to. */
function amountsFor(trip: Reservation, { membership }: Traveller, timetable: Flight[]): number[] {
  const isEntitled = membership !== "regular" || trip.insurance === "yes" || trip.cabin === "business";
  const causes = Object.entries(PER_PASSENGER).filter(([status]) => hasLegThatIs([status], trip, timetable));
  return isEntitled ? causes.map(([, amount]) => amount * trip.passengers.length) : [];
}

export default defineContract({
  name: "send-certificate",
  version: 1,
  schema: z.strictObject({ user_id: z.string(), amount: money() }),
  context,
  subject: "context.userId",
  references: {
    traveller,
    trips: reference(reservations, "refs.traveller.reservations[]", { optional: true }),
    flights: reference(flights, "refs.trips[].flights[].flight_number", { optional: true }),
  },
  rules: (rule) => [
    ownAccount,
    rule.ranFirst("facts-were-checked", "get_reservation_details", { when: inConversation }),
    rule.oneOf(
      "amount-is-due",
      "amount",
      ({ refs }) => refs.trips.flatMap((trip) => amountsFor(trip, refs.traveller, refs.flights)),
      {
        message:
          "Members, and insured or business trips, get 100 a passenger for a cancelled flight, or 50 for a delayed one.",
      },
    ),
    rule.ranFirst("delayed-trip-was-changed", ["update_reservation_flights", "cancel_reservation"], {
      when: ({ hasConversation, refs }) =>
        hasConversation && !refs.trips.some((trip) => hasLegThatIs(["cancelled"], trip, refs.flights)),
      message: "A delay is compensated only after the reservation has been changed or cancelled.",
    }),
    rule.callLimit("one-certificate", { max: 1, when: inConversation }),
  ],
  operation: { name: "airline-certificate", key: ["user_id", "amount"], retention: "1d" },
});
