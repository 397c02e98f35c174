import type { Path } from "../values/path.ts";
import type { Join } from "./join.ts";

export interface HoldPlan {
  /** Names the balance, together with its owner. */
  name: string;
  nameHash: string;
  /** Whose balance it is: the reference's id, or a field of the context. */
  owner: Path;
  amount: Path;
  against: Path;
  spent: Path | undefined;
  on: Join | undefined;
}

export interface OperationPlan {
  name: string;
  key: Path[];
  holds: HoldPlan[];
  retentionMs: number | undefined;
  shards: number;
}
