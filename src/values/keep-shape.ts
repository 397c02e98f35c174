const specimens: object[] = [];

/**
 * For a class whose instances all die with their request. A collection between two requests would find none, and V8
 * would drop its hidden class with all the code that was optimised for it.
 */
export function keepShape(specimen: object): void {
  specimens.push(specimen);
}
