/** From where to where something reaches across the page. */
export interface Extent {
  left: number;
  right: number;
}

/** The width that the two share. Negative if a gap parts them. */
export const overlapOf = (a: Extent, b: Extent): number => Math.min(a.right, b.right) - Math.max(a.left, b.left);
