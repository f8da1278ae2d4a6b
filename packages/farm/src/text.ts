/** What PostgreSQL's text cannot hold: NUL, and half of a surrogate pair. */
const UNSTORABLE = /[\0\p{Surrogate}]/gu;

const MOST_CHARACTERS = 8_000;

export function isStorable(text: string): boolean {
  return text.search(UNSTORABLE) < 0;
}

/** An error or a log line, made fit to store. */
export function storable(text: string): string {
  const cut = text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text;
  return cut.replace(UNSTORABLE, "\uFFFD");
}
