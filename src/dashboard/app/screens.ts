import type { JSX } from "preact";
import { ReviewsScreen } from "./desk/inbox.tsx";
import type { ContractView, Role, View } from "./kit/api.ts";
import { ClaimsScreen } from "./screens/claims.tsx";
import { DeliveriesScreen } from "./screens/deliveries.tsx";
import { DriftScreen } from "./screens/drift.tsx";
import { OverviewScreen } from "./screens/overview.tsx";
import { ParametersScreen } from "./screens/parameters.tsx";
import { PlaygroundScreen } from "./screens/playground.tsx";
import { RolloutScreen } from "./screens/rollout.tsx";
import { RulesScreen } from "./screens/rules.tsx";
import { SamplesScreen } from "./screens/samples.tsx";
import { VerdictsScreen } from "./screens/verdicts.tsx";

export type Screen = {
  name: string;
  /** Who may see it. The default is everyone. */
  roles?: Role[];
  hasWindow?: true;
} & ({ OfTenant(view: View): JSX.Element } | { OfContract(view: ContractView): JSX.Element });

const STAFF: Role[] = ["reviewer", "admin"];

export const SCREENS: Screen[] = [
  { name: "Overview", OfContract: OverviewScreen, hasWindow: true },
  { name: "Reviews", OfTenant: ReviewsScreen, roles: STAFF },
  { name: "Verdicts", OfTenant: VerdictsScreen },
  { name: "Claims", OfTenant: ClaimsScreen },
  { name: "Drift", OfContract: DriftScreen, hasWindow: true },
  { name: "Samples", OfContract: SamplesScreen, hasWindow: true, roles: STAFF },
  { name: "Rules", OfContract: RulesScreen },
  { name: "Rollout", OfContract: RolloutScreen, hasWindow: true, roles: STAFF },
  { name: "Parameters", OfContract: ParametersScreen, roles: STAFF },
  { name: "Webhooks", OfTenant: DeliveriesScreen, roles: ["admin"] },
  { name: "Playground", OfContract: PlaygroundScreen },
];
