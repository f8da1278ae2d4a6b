import { type InputError, quote } from "@crowdfarm/common";
import { lineFault } from "../../faults.ts";

const WORD = /[\w:\u0080-\uffff]+/y;
const NUMBER = /-?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?|inf\b|nan\b)/y;
const LINE_END = /[\n\r]|$/g;
const ESCAPES = /(?:\\(?:x[\da-fA-F]{1,2}|[0-7]{1,3})){1,4096}|\\(.)/gs;
const CONTROLS: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** The tokens of a `.usda` file. Each method that may find nothing gives undefined, and then takes nothing. */
export class UsdaScanner {
  readonly #file: string;
  readonly #text: string;
  #at = 0;

  constructor(file: string, text: string) {
    this.#file = file;
    this.#text = text;
  }

  fault(cause: string): InputError {
    let line = 1;
    for (let at = 0; at < this.#at; at++) if (this.#text[at] === "\n") line++;
    return lineFault(this.#file, line, cause);
  }

  unexpected(wanted: string): InputError {
    if (this.peek() === "") return this.fault(`it ends where ${wanted} should be. Export it again.`);
    const [found] = this.#text.slice(this.#at, this.#at + 30).split(/[\n\r]/);
    return this.fault(`${quote(found)} stands where ${wanted} should be.`);
  }

  /** The next character that means something, or "" at the end. */
  peek(): string {
    const text = this.#text;
    for (;;) {
      const next = text.charAt(this.#at);
      if (next === " " || next === "\n" || next === "\t" || next === "\r" || next === ";") this.#at++;
      else if (next === "#" || (next === "/" && text[this.#at + 1] === "/")) {
        LINE_END.lastIndex = this.#at;
        this.#at = LINE_END.exec(text)?.index ?? text.length;
      } else if (next === "/" && text[this.#at + 1] === "*") this.#enclosed("/*", "*/");
      else return next;
    }
  }

  take(mark: string): boolean {
    if (this.peek() !== mark) return false;
    this.#at++;
    return true;
  }

  expect(mark: string): void {
    if (!this.take(mark)) throw this.unexpected(quote(mark));
  }

  word(): string | undefined {
    return this.#match(WORD);
  }

  number(): number | undefined {
    const written = this.#match(NUMBER);
    if (written === undefined) return undefined;
    return written.endsWith("inf") ? Number(`${written.slice(0, -3)}Infinity`) : Number(written);
  }

  string(): string | undefined {
    const mark = this.peek();
    if (mark !== '"' && mark !== "'") return undefined;
    const fence = this.#text.startsWith(mark.repeat(3), this.#at) ? mark.repeat(3) : mark;
    return this.#enclosed(fence, fence, true).replace(ESCAPES, unescaped);
  }

  asset(): string | undefined {
    if (this.peek() !== "@") return undefined;
    if (!this.#text.startsWith("@@@", this.#at)) return this.#enclosed("@", "@");
    return this.#enclosed("@@@", "@@@").replaceAll("\\@@@", "@@@");
  }

  path(): string | undefined {
    return this.peek() === "<" ? this.#enclosed("<", ">") : undefined;
  }

  /** Passes over a dictionary, a spline or a variant set. Tells whether it held anything. */
  skipBraces(): boolean {
    this.expect("{");
    if (this.take("}")) return false;
    for (let depth = 1; depth > 0; ) {
      if (this.take("{")) depth++;
      else if (this.take("}")) depth--;
      else if (this.peek() === "") throw this.unexpected('"}"');
      else if ((this.string() ?? this.asset() ?? this.path()) === undefined) this.#at++;
    }
    return true;
  }

  #match(pattern: RegExp): string | undefined {
    this.peek();
    pattern.lastIndex = this.#at;
    if (!pattern.test(this.#text)) return undefined;
    const found = this.#text.slice(this.#at, pattern.lastIndex);
    this.#at = pattern.lastIndex;
    return found;
  }

  #enclosed(open: string, close: string, hasEscapes = false): string {
    const text = this.#text;
    const start = this.#at + open.length;
    let end = start;
    while (!text.startsWith(close, end)) {
      if (end >= text.length) throw this.fault(`the ${open} that opens here is never closed.`);
      end += text[end] === "\\" && (hasEscapes || text.startsWith("@@@", end + 1)) ? 2 : 1;
    }
    this.#at = end + close.length;
    return text.slice(start, end);
  }
}

/** A run of numbered escapes spells bytes of UTF-8. */
function unescaped(run: string, letter: string | undefined): string {
  if (letter !== undefined) return CONTROLS[letter] ?? letter;
  const byteOf = (code: string) => (code[0] === "x" ? Number.parseInt(code.slice(1), 16) : Number.parseInt(code, 8));
  return new TextDecoder().decode(Uint8Array.from(run.split("\\").slice(1), byteOf));
}
