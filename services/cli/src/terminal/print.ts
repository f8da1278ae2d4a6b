// Results go to standard output, and all else to standard error.

/** Spells out control characters, so that a name or a log cannot drive the terminal. Line breaks and tabs stay. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function print(...lines: string[]): void {
  for (const line of lines) process.stdout.write(`${printable(line)}\n`);
}

export function printJson(document: unknown): void {
  print(JSON.stringify(document, null, 2));
}

/** How many lines at the foot of the terminal are drawn over next time. */
let liveLines = 0;

/** Draws lines in place of the last that were drawn. They may hold styles, and must each fit the terminal's width. */
export function drawLive(lines: string[]): void {
  const back = liveLines > 0 ? `\r\x1b[${liveLines}A` : "";
  process.stderr.write(`${back}${lines.map((line) => `${line}\x1b[K\n`).join("")}\x1b[J`);
  liveLines = lines.length;
}

/** Leaves the lines that were last drawn where they are. */
export function keepLive(): void {
  liveLines = 0;
}

export function note(...lines: string[]): void {
  if (liveLines > 0) drawLive([]);
  for (const line of lines) process.stderr.write(`${printable(line)}\n`);
}
