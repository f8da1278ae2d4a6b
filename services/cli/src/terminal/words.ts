export function grouped(count: number): string {
  return count.toLocaleString("en");
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function byteSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  const power = Math.min(3, Math.floor(Math.log10(bytes) / 3));
  return `${(bytes / 1000 ** power).toFixed(1)} ${["kB", "MB", "GB"][power - 1]}`;
}

export function duration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 60) return `${(milliseconds / 1000).toFixed(1)} s`;
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** Empty unless both times are known. */
export function timeBetween(start: string | null, end: string | null): string {
  return start && end ? duration(Date.parse(end) - Date.parse(start)) : "";
}

/** Lines with their columns aligned: numbers to the right, text to the left. */
export function table(rows: (string | number)[][]): string[] {
  const texts = rows.map((row) => row.map((cell) => (typeof cell === "number" ? grouped(cell) : cell)));
  const columns = (rows[0] ?? []).map((_, column) => ({
    width: texts.reduce((most, row) => Math.max(most, row[column].length), 0),
    isNumeric: rows.some((row) => typeof row[column] === "number"),
  }));
  return texts.map((row) =>
    columns
      .map(({ width, isNumeric }, column) => (isNumeric ? row[column].padStart(width) : row[column].padEnd(width)))
      .join("  ")
      .trimEnd(),
  );
}
