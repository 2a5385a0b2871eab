const LONGEST_NAME = 100;

/** The known name that a mistyped one most likely stands for. */
export function closestName(typed: string, known: Iterable<string>): string | undefined {
  if (typed.length > LONGEST_NAME) return undefined;
  const wanted = folded(typed);
  let best: string | undefined;
  let bestDistance = Math.max(Math.floor(wanted.length / 3), 1) + 1;
  for (const name of known) {
    const distance = editDistance(wanted, folded(name));
    if (distance < bestDistance) [best, bestDistance] = [name, distance];
  }
  return best;
}

/** `Did you mean "x"? `, ready to stand before another sentence, or nothing. */
export function didYouMean(typed: string, known: Iterable<string>): string {
  const name = closestName(typed, known);
  return name === undefined ? "" : `Did you mean "${name}"? `;
}

function folded(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, "");
}

/** Swapping two neighbours counts as one edit, since that is the commonest slip. */
function editDistance(left: string, right: string): number {
  const rows: number[][] = [];
  const at = (row: number, column: number): number => rows[row]?.[column] ?? Number.POSITIVE_INFINITY;
  for (let row = 0; row <= left.length; row++) {
    const cells = [row];
    rows.push(cells);
    for (let column = 1; column <= right.length; column++) {
      const isSwap = left[row - 1] === right[column - 2] && left[row - 2] === right[column - 1];
      const replaced = at(row - 1, column - 1) + (left[row - 1] === right[column - 1] ? 0 : 1);
      const swapped = isSwap ? at(row - 2, column - 2) + 1 : replaced;
      cells.push(Math.min(at(row - 1, column) + 1, at(row, column - 1) + 1, replaced, swapped));
    }
  }
  return at(left.length, right.length);
}
