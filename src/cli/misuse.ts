/** Something that the user must change. It is printed without a stack, and the exit code is 2. */
export class Misuse extends Error {
  override readonly name = "Misuse";
}

/** 0 accepted or all well, 1 stopped or regressed, 2 misuse. */
export type ExitCode = 0 | 1 | 2;

/** A line that could not be judged outranks a failure, since the result is then incomplete. */
export function exitCodeOf({ badLines, hasFailed }: { badLines: number; hasFailed: boolean }): ExitCode {
  if (badLines > 0) return 2;
  return hasFailed ? 1 : 0;
}
