const MIB = 1024 * 1024;

export const LIMITS = {
  requestBytes: 2 * MIB,
  batchBytes: 10 * MIB,
  batchItems: 1_000,
  bracketsPerBody: 400_000,
  nesting: 64,
  callsPerTurn: 128,
  callsPerBatch: 5_000,
  /** How far references may follow each other. */
  referenceRounds: 4,
  referencesPerOutput: 1_000,
  referencesPerBatch: 10_000,
  /** Of the records of one kind that one request or batch names. */
  referenceBytes: 8 * MIB,
  recordsPerPush: 10_000,
  /** Numbers, dates, ids, lines or table cells. Each takes far more memory than its text does. */
  valuesPerSource: 200_000,
  /** Amounts, dates or ids that a role chooses from. Each also has a label and a place in the sums. */
  contenders: 70_000,
  pdfPages: 1_000,
  elementNesting: 512,
  numberDigits: 100,
  numberExponent: 100,
  findings: 1_000,
  findingsPerBatch: 20_000,
  repairRounds: 4,
} as const;
