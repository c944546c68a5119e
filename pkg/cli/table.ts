// Figures as text for a terminal.

/** Each table as lines whose columns line up with the others': the first on the left, and the rest on the right. */
export function tables(all: string[][][]): string[] {
  const width = (column: number): number =>
    all.flat().reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const widths = (all[0]?.[0] ?? []).map((_, column) => width(column));
  const line = (row: string[]): string =>
    row
      .map((cell, column) => (column === 0 ? cell.padEnd(widths[0] ?? 0) : cell.padStart(widths[column] ?? 0)))
      .join("  ");
  return all.map((table) => table.map(line).join("\n"));
}

/** A name that comes from outside must not steer the terminal. */
export const printable = (text: string): string => text.replace(/\p{Cc}/gu, "?");

export const number = (value: number): string => value.toLocaleString("en-US");
