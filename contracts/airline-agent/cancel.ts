import { defineContract, identifier, reference } from "assay-gate";
import * as z from "zod";
import { hasLegThatIs, wasBookedWithinADay } from "./airline.ts";
import { context, ownReservation, reservation, userAgrees } from "./common.ts";
import { flights } from "./records.ts";

export default defineContract({
  name: "cancel-reservation",
  version: 1,
  schema: z.strictObject({ reservation_id: identifier() }),
  context,
  subject: "context.userId",
  references: { reservation, flights: reference(flights, "refs.reservation.flights[].flight_number") },
  rules: (rule) => [
    ...ownReservation,
    userAgrees,
    rule.check("not-yet-flown", ({ refs }) => !hasLegThatIs(["flying", "landed"], refs.reservation, refs.flights), {
      message: "Part of the trip has been flown. Transfer the user to a person.",
    }),
    rule.assert(
      "may-be-cancelled",
      rule.any(
        rule.that("it was booked in the last 24 hours", ({ refs, now }) => wasBookedWithinADay(refs.reservation, now)),
        rule.that("the airline cancelled a flight", ({ refs }) =>
          hasLegThatIs(["cancelled"], refs.reservation, refs.flights),
        ),
        rule.is("refs.reservation.cabin", "business"),
        // Insurance covers only health and weather, but the call does not say why the user cancels.
        rule.is("refs.reservation.insurance", "yes"),
      ),
      { message: "After 24 hours, only a business, insured or airline-cancelled trip can be cancelled." },
    ),
  ],
  operation: { name: "airline-cancellation", key: ["reservation_id"] },
});
