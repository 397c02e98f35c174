import { date, identifier, reference, rulesFor, type Scope } from "assay-gate";
import * as z from "zod";
import { type Reservation, reservations, type Traveller, travellers } from "./records.ts";

export const context = z.strictObject({
  /** Who is signed in. */
  userId: z.string(),
  /** Set it where the application can ask the user to confirm a call. */
  asksUser: z.boolean().optional(),
});

export const legs = z.array(z.object({ flight_number: identifier(), date: date() })).min(1);

export const passengers = z
  .array(z.strictObject({ first_name: z.string().min(1), last_name: z.string().min(1), dob: date() }))
  .min(1);

export const traveller = reference(travellers, "context.userId");
export const reservation = reference(reservations, "reservation_id");

/** For a rule about the conversation, which an MCP server does not see. */
export const inConversation = ({ hasConversation }: Scope): boolean => hasConversation;

/** The fields that the shared rules read. Each tool has some of them. */
interface Arguments {
  user_id: string;
  reservation_id: string;
  payment_id: string;
  passengers: z.output<typeof passengers>;
}

const rule = rulesFor<Arguments, z.output<typeof context>, { reservation: Reservation; traveller: Traveller }>();

const GIVEN = { from: ["user", "tool"], when: inConversation } as const;

export const userAgrees = rule.confirmed("user-agreed", { when: rule.is("context.asksUser", true) });

export const ownAccount = rule.compare("own-account", "user_id", "=", "context.userId", {
  message: "The id is not this user's.",
});

export const ownReservation = [
  rule.authorize("own-reservation", ({ refs, context }) => refs.reservation.user_id === context.userId, {
    message: "The reservation is not this user's.",
  }),
  rule.cited("id-was-given", "reservation_id", GIVEN),
  rule.assert("not-cancelled", rule.not(rule.is("refs.reservation.status", "cancelled")), {
    message: "The reservation has been cancelled.",
  }),
];

export const passengersWereGiven = [
  rule.cited("names-were-given", ["passengers[].first_name", "passengers[].last_name"], GIVEN),
  rule.dateInSource("birthdays-were-given", "passengers[].dob", GIVEN),
];

export const paysByCard = rule.oneOf(
  "pays-by-own-card",
  "payment_id",
  ({ refs }) => refs.traveller.payment_methods.filter(({ source }) => source !== "certificate").map(({ id }) => id),
  { message: "A change is paid with a gift card or a credit card from the user's profile." },
);
