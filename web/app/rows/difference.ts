const isSecondHalf = (text: string, at: number) => /[\uDC00-\uDFFF]/.test(text.charAt(at));

/** The nearest place at or before this one that is not inside a character. */
export const wholeFrom = (text: string, at: number) => (isSecondHalf(text, at) ? at - 1 : at);

/** Two texts are the same up to `start`, and in their last `sharedEnd` code units. */
export function differenceOf(before: string, after: string): { start: number; sharedEnd: number } {
  const shortest = Math.min(before.length, after.length);
  let [start, sharedEnd] = [0, 0];
  while (start < shortest && before[start] === after[start]) start++;
  start = wholeFrom(before, start);
  while (start + sharedEnd < shortest && before.at(-1 - sharedEnd) === after.at(-1 - sharedEnd)) sharedEnd++;
  return { start, sharedEnd: isSecondHalf(before, before.length - sharedEnd) ? sharedEnd - 1 : sharedEnd };
}
