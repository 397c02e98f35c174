import { unique } from "./gate.ts";

/** A new wallet, and calls of the toolset "shop" against it. Each call is [tool, arguments]. */
export async function newWallet(gate, left = 100) {
  const { id } = await gate.wallet(left);
  const spend =
    (tool) =>
    (amount, number = unique()) => [tool, { wallet: id, number, amount }];
  const listed = async (status) => (await gate.get(`/v1/claims?owner=${id}&status=${status}`)).claims;
  return {
    id,
    pay: spend("pay"),
    wire: spend("wire"),
    /** The status of each claim on it that has not been released. */
    claims: async () => [...(await listed("open")), ...(await listed("completed"))].map(({ status }) => status),
    openClaims: async () => (await listed("open")).length,
  };
}
