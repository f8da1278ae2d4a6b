import { grouped, shellQuote } from "@crowdfarm/common";

export function duration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 60) return `${(milliseconds / 1000).toFixed(1)} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min`;
}

/** Empty when there is no telling. */
export function timeLeft(seconds: number | null): string {
  if (seconds === null) return "";
  return `about ${seconds < 60 ? `${seconds} s` : seconds < 3600 ? `${Math.round(seconds / 60)} min` : duration(seconds * 1000)}`;
}

/** Swedish writes it as 2027-03-01 14:05. */
export function localTime(time: string): string {
  return new Date(time).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });
}

/** Empty unless both times are known. */
export function timeBetween(start: string | null, end: string | null): string {
  return start && end ? duration(Date.parse(end) - Date.parse(start)) : "";
}

/** Lines with their columns aligned: numbers to the right, text to the left. */
export function table(rows: (string | number)[][]): string[] {
  const texts = rows.map((row) =>
    row.map((cell) => (typeof cell === "number" ? grouped(cell) : cell.replaceAll("\n", " "))),
  );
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

export function forShell(word: string): string {
  return /^[\w./@-]+$/.test(word) ? word : shellQuote(word);
}
