import { Decimal } from "assay-gate";
import type { Cabin, Flight, Reservation, Traveller } from "./records.ts";

// The airline's own sums and timetable, which the rules of several tools ask about.

export interface Leg {
  flight_number: string;
  date: string;
}

interface Hop {
  origin: string;
  destination: string;
}

export const BAG_FEE = 50;
export const INSURANCE_FEE = 30;

const CLOCK_OFFSET = "-05:00";
const DAY_MS = 24 * 60 * 60 * 1000;

const FREE_BAGS: Record<Traveller["membership"], Record<Cabin, number>> = {
  regular: { basic_economy: 0, economy: 1, business: 2 },
  silver: { basic_economy: 1, economy: 2, business: 3 },
  gold: { basic_economy: 2, economy: 3, business: 3 },
};

export function bagsToPayFor(
  bags: number,
  { membership }: Traveller,
  trip: Pick<Reservation, "cabin" | "passengers">,
): number {
  return Math.max(0, bags - FREE_BAGS[membership][trip.cabin] * trip.passengers.length);
}

const flightOf = (leg: Leg, timetable: Flight[]): Flight | undefined =>
  timetable.find(({ id }) => id === leg.flight_number);

function dayOf(leg: Leg, timetable: Flight[]): Flight["days"][number] | undefined {
  return flightOf(leg, timetable)?.days.find(({ date }) => date === leg.date);
}

export function hasLegThatIs(statuses: string[], trip: Reservation, timetable: Flight[]): boolean {
  return trip.flights.some((leg) => statuses.includes(dayOf(leg, timetable)?.status ?? ""));
}

export function hasSeats(leg: Leg, timetable: Flight[], cabin: Cabin, passengers: number): boolean {
  const day = dayOf(leg, timetable);
  return day?.status === "available" && (day.available_seats?.[cabin] ?? 0) >= passengers;
}

export function bookedLeg(leg: Leg, trip: Reservation): Reservation["flights"][number] | undefined {
  return trip.flights.find(({ flight_number, date }) => flight_number === leg.flight_number && date === leg.date);
}

export function keepsFlights(legs: Leg[], trip: Reservation): boolean {
  return legs.length === trip.flights.length && legs.every((leg) => bookedLeg(leg, trip));
}

/** What the legs cost one passenger, or null if one is not on sale. A leg that stays as it was booked keeps its price. */
export function fareOf(legs: Leg[], timetable: Flight[], cabin: Cabin, trip?: Reservation): Decimal | null {
  const priceOf = (leg: Leg): Decimal | undefined =>
    (trip?.cabin === cabin ? bookedLeg(leg, trip)?.price : undefined) ?? dayOf(leg, timetable)?.prices?.[cabin];
  const prices = legs.map(priceOf).filter((price) => price !== undefined);
  return prices.length === legs.length ? Decimal.sum(prices) : null;
}

export function hopsOf(legs: Leg[], timetable: Flight[]): Hop[] {
  return legs.flatMap((leg) => flightOf(leg, timetable) ?? []);
}

/** Whether each hop starts where the last one ended, from the first airport, by way of another, to the last. */
export function joinsUp(hops: Hop[], route: { from?: string; via: string; to?: string }): boolean {
  const isUnbroken = hops.every((hop, index) => hop.origin === (hops[index - 1]?.destination ?? route.from));
  return (
    isUnbroken && hops.at(-1)?.destination === route.to && hops.some(({ destination }) => destination === route.via)
  );
}

export function wasBookedWithinADay({ created_at }: Reservation, now: Date): boolean {
  return now.getTime() - Date.parse(created_at + CLOCK_OFFSET) <= DAY_MS;
}

export function paymentMethod(id: string, traveller: Traveller): Traveller["payment_methods"][number] | undefined {
  return traveller.payment_methods.find((method) => method.id === id);
}
