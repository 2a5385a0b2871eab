/** Whether text matches a pattern in which only `*` is special. It scans once, so no pattern can make it backtrack. */
export function matchesWildcard(pattern: string, text: string): boolean {
  let star = pattern.indexOf("*");
  if (star < 0) return pattern === text;
  if (star > 0 && !text.startsWith(pattern.slice(0, star))) return false;
  let position = star;
  for (let next = pattern.indexOf("*", star + 1); next >= 0; next = pattern.indexOf("*", star + 1)) {
    const found = text.indexOf(pattern.slice(star + 1, next), position);
    if (found < 0) return false;
    position = found + next - star - 1;
    star = next;
  }
  const end = pattern.slice(star + 1);
  return text.length - end.length >= position && text.endsWith(end);
}
