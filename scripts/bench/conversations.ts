import type { ValidationRequest } from "../../src/index.ts";

const calling = (id: string, name: string, input: object): object => ({
  role: "assistant",
  content: null,
  tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(input) } }],
});

/** About 1 KB: a question, a search with its result, and an answer. */
function search(index: number): object[] {
  const flights = [1, 2, 3, 4].map((offset) => ({
    flight_number: `EX${index * 4 + offset}`,
    date: "2030-03-02",
    departure: `0${offset}:30:00`,
    prices: { basic_economy: 80 + offset, economy: 120 + index, business: 400 },
  }));
  return [
    { role: "user", content: `What else is there on that day, after ${index % 12} o'clock?` },
    calling(`call_${index}`, "search_direct_flight", { origin: "OSL", destination: "LIS", date: "2030-03-02" }),
    { role: "tool", tool_call_id: `call_${index}`, content: JSON.stringify(flights) },
    {
      role: "assistant",
      content: "There are four flights. The first leaves at half past one, and the last at half past four.",
    },
  ];
}

/** The worst case for evidence: all that the last call needs was said in the first message. */
export function longConversation(kilobytes: number): ValidationRequest {
  const passengers = [{ first_name: "Ada", last_name: "Example", dob: "1990-04-17" }];
  const messages = [
    { role: "user", content: "On INSURED, the passenger is Ada Example, born on 17 April 1990." },
    ...Array.from({ length: kilobytes }, (_, index) => search(index)).flat(),
    calling("last", "update_reservation_passengers", { reservation_id: "INSURED", passengers }),
  ];
  return { messages, context: { userId: "traveller-1" } };
}
