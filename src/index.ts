export { type Contract, ContractError, type ValueOf } from "./contract/contract.ts";
export { type Parameter, parameter } from "./contract/parameters.ts";
export { defineSource, type Lookup, type LookupCall, type RecordSource } from "./contract/record-source.ts";
export { reference } from "./contract/reference.ts";
export type { PastCall, Rule, Scope } from "./contract/rule.ts";
export { toolResult } from "./contract/tool-result.ts";
export { defineToolset, type Toolset } from "./contract/toolset.ts";
export { type JudgeOptions, judge, type RecordsByKind } from "./engine/judge.ts";
export type { PositionedText, SourceSpan } from "./engine/request/positioned-text.ts";
export type { ValidationRequest } from "./engine/request/request.ts";
export {
  type Accepted,
  type CallVerdict,
  type Decision,
  type Finding,
  isAccepted,
  type Repair,
  type Stopped,
  type TurnVerdict,
  type Verdict,
  type VerdictOf,
} from "./engine/verdict/verdict.ts";
export type { Role } from "./grounding/role.ts";
export {
  AMOUNT_COLUMN,
  AMOUNT_PAYABLE,
  BUYER,
  DOCUMENT_NUMBER,
  DUE_DATE,
  INVOICE_NUMBER,
  ISSUE_DATE,
  OTHER_NUMBERS,
  QUANTITY_COLUMN,
  RECEIPT_DATE,
  RECEIPT_TOTAL,
  SUBTOTAL,
  TAX,
  TOTAL,
  UNIT_PRICE_COLUMN,
} from "./grounding/vocabulary/roles.ts";
export { type RuleBuilder, rulesFor } from "./rules/builder.ts";
export { defineContract } from "./rules/define-contract.ts";
export { defineMachine } from "./rules/machine.ts";
export { country } from "./schema/country.ts";
export { exportSchema } from "./schema/export.ts";
export { alias, currency, date, decimal, identifier, instant, money, unordered } from "./schema/fields.ts";
export { iban } from "./schema/iban.ts";
export { phone } from "./schema/phone.ts";
export { vatId } from "./schema/vat-id.ts";
export { httpLookup, serviceLookup } from "./server/references/lookups.ts";
export { Decimal } from "./values/decimal.ts";
export { ExactNumber, stringifyJson } from "./values/json.ts";
export { Problem, type ProblemBody, type ProblemCode } from "./values/problem.ts";
