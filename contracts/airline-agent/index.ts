import { defineToolset } from "assay-gate";
import { airlineAgentExample } from "../examples.ts";
import book from "./book.ts";
import cancel from "./cancel.ts";
import { changeBags, changeFlights, changePassengers } from "./change.ts";
import compensate from "./compensate.ts";

export default defineToolset({
  name: "airline-agent",
  version: 1,
  description: "An airline's agent that books, changes, cancels and compensates, each only as its policy allows.",
  tools: {
    book_reservation: book,
    update_reservation_flights: changeFlights,
    update_reservation_baggages: changeBags,
    update_reservation_passengers: changePassengers,
    cancel_reservation: cancel,
    send_certificate: compensate,
  },
  unchecked: [
    "get_user_details",
    "get_reservation_details",
    "search_direct_flight",
    "search_onestop_flight",
    "list_all_airports",
    "calculate",
    "think",
    "transfer_to_human_agents",
  ],
  example: airlineAgentExample,
});
