import { date, defineSource, identifier, money } from "assay-gate";
import * as z from "zod";

export const cabin = z.enum(["basic_economy", "economy", "business"]);

export const travellers = defineSource({
  kind: "traveller",
  schema: z.object({
    id: z.string(),
    membership: z.enum(["regular", "silver", "gold"]),
    payment_methods: z.array(
      z.object({
        id: z.string(),
        source: z.enum(["credit_card", "gift_card", "certificate"]),
        amount: money().optional(),
      }),
    ),
    reservations: z.array(z.string()),
  }),
});

export const reservations = defineSource({
  kind: "reservation",
  schema: z.object({
    id: identifier(),
    user_id: z.string(),
    status: z.string().default("booked"),
    destination: z.string(),
    flight_type: z.enum(["one_way", "round_trip"]),
    cabin,
    flights: z.array(
      z.object({
        flight_number: z.string(),
        date: date(),
        origin: z.string(),
        destination: z.string(),
        price: money(),
      }),
    ),
    passengers: z.array(z.unknown()),
    /** On the airline's clock, with no offset. */
    created_at: z.iso.datetime({ local: true }),
    total_baggages: z.int(),
    nonfree_baggages: z.int(),
    insurance: z.enum(["yes", "no"]),
  }),
});

export const flights = defineSource({
  kind: "flight",
  schema: z.object({
    id: identifier(),
    origin: z.string(),
    destination: z.string(),
    days: z.array(
      z.object({
        date: date(),
        status: z.string(),
        available_seats: z.partialRecord(cabin, z.int()).optional(),
        prices: z.partialRecord(cabin, money()).optional(),
      }),
    ),
  }),
});

export type Cabin = z.output<typeof cabin>;
export type Traveller = z.output<typeof travellers.schema>;
export type Reservation = z.output<typeof reservations.schema>;
export type Flight = z.output<typeof flights.schema>;
