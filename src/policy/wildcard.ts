/** Whether text matches a pattern in which only `*` is special. It scans once, so no pattern can make it backtrack. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const firstStar = pattern.indexOf("*");
  if (firstStar < 0) return pattern === text;
  if (!text.startsWith(pattern.slice(0, firstStar))) return false;
  const middles = pattern.slice(firstStar + 1).split("*");
  const end = middles.pop() ?? "";
  let position = firstStar;
  for (const middle of middles) {
    const found = text.indexOf(middle, position);
    if (found < 0) return false;
    position = found + middle.length;
  }
  return text.length - end.length >= position && text.endsWith(end);
}
