/** A text in the pieces that a stream would bring. */
export const piecesOf = (text) => text?.match(/.{1,7}/gs) ?? [];

export function isJson(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
