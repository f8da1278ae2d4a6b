// Parses YAML in bounded time and memory. A few bytes of it can otherwise ask for any amount of either.
import { LIMITS, quote, theLimit } from "@crowdfarm/common";
import {
  Composer,
  CST,
  type Document,
  isAlias,
  isCollection,
  isMap,
  isPair,
  isScalar,
  Lexer,
  LineCounter,
  Parser,
  type YAMLMap,
} from "yaml";
import { SpecError } from "./faults.ts";

const MOST_ERRORS_LISTED = 20;
const VALUE_TOKENS = /scalar$|^block-scalar-header$|^flow-(map|seq)-start$/;
/** Punctuation, spaces and comments cost time too, so a text may have only so many for each value that is allowed. */
const TOKENS_PER_VALUE = 5;

const tooDeep = () => refusal(`the spec nests deeper than ${theLimit("specDepth", "levels")}. Flatten it`);
const tooMany = () => refusal(`the spec is over ${theLimit("specValues", "values")}. Upload bulk data as an asset`);

export function refusal(message: string): SpecError {
  return new SpecError([{ field: "", message }]);
}

export function unreadable(...causes: string[]): SpecError {
  return new SpecError(causes.map((cause) => ({ field: "", message: `the spec is not valid YAML or JSON: ${cause}` })));
}

function specTooLarge(when = ""): string {
  return `the spec is over ${theLimit("specBytes", when)}. Upload bulk data as an asset`;
}

/** A document whose keys are unique, and whose aliases are safe to expand. */
export function readDocument(text: string): Document {
  if (new TextEncoder().encode(text).length > LIMITS.specBytes) throw refusal(specTooLarge());
  const lines = new LineCounter();
  const place = (offset: number) => `at line ${lines.linePos(offset).line}, column ${lines.linePos(offset).col}`;
  // The library's own test for unique keys takes time in proportion to the square of their number.
  const composer = new Composer({ stringKeys: true, merge: true, uniqueKeys: false });
  const [document, second] = withoutStacks(() => {
    const [first, second] = composer.compose(tokensOf(text, lines), true, text.length);
    return [first, second];
  });
  if (second) throw unreadable(`a second document starts ${place(second.range[0])}`);
  const errors = document.errors.slice(0, MOST_ERRORS_LISTED);
  if (errors.length > 0) throw unreadable(...errors.map(({ message, pos }) => `${message} ${place(pos[0])}`));
  checkExpansion(document, place);
  return document;
}

/** The library makes an Error of every stray character, and most of an Error's cost is its stack. */
function withoutStacks<Result>(work: () => Result): Result {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return work();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** Stops at the first token that passes a limit. */
function* tokensOf(text: string, lines: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  let tokens = 0;
  let values = 0;
  let aliases = 0;
  let isScalarText = false;
  for (const lexeme of new Lexer().lex(text)) {
    const type: string = (!isScalarText && CST.tokenType(lexeme)) || "";
    isScalarText = type === "scalar";
    if (VALUE_TOKENS.test(type)) values++;
    if (values > LIMITS.specValues || ++tokens > LIMITS.specValues * TOKENS_PER_VALUE) throw tooMany();
    if ((type === "alias" || type === "anchor") && ++aliases > LIMITS.specAliases) {
      throw refusal(`the spec is over ${theLimit("specAliases", "YAML anchors and aliases")}`);
    }
    yield* parser.next(lexeme);
    // Beside the collections, the stack holds the document and a scalar.
    if (parser.stack.length > LIMITS.specDepth + 2) throw tooDeep();
  }
  yield* parser.end();
}

interface Extent {
  values: number;
  characters: number;
  depth: number;
}

/** Measures what the aliases stand for, without expanding them. */
function checkExpansion(document: Document, place: (offset: number) => string): void {
  /** An anchor's extent is undefined until its value has ended. */
  const anchors = new Map<string, { extent?: Extent }>();

  function measure(node: unknown): Extent {
    if (isAlias(node)) {
      const anchor = anchors.get(node.source);
      if (anchor?.extent) return anchor.extent;
      const cause = anchor ? "is circular" : "has no anchor before it";
      throw unreadable(`the alias ${quote(node.source)} ${cause}, ${place(node.range?.[0] ?? 0)}`);
    }
    if (!isScalar(node) && !isCollection(node)) return { values: 0, characters: 0, depth: 0 };
    // It is what decoding leaves of a byte that is not UTF-8. In a comment it does no harm.
    if (isScalar(node) && node.source?.includes("\uFFFD"))
      throw refusal(`the spec is not in UTF-8 ${place(node.range?.[0] ?? 0)}. Save it as UTF-8`);
    const anchor: { extent?: Extent } = {};
    if (node.anchor) anchors.set(node.anchor, anchor);
    if (isMap(node)) checkKeys(node, place);
    anchor.extent = isScalar(node)
      ? { values: 1, characters: node.source?.length ?? 0, depth: 0 }
      : enclose(node.items.flatMap((item) => (isPair(item) ? [item.key, item.value] : [item])).map(measure));
    return anchor.extent;
  }
  measure(document.contents);
}

function enclose(parts: Extent[]): Extent {
  const whole = { values: 1, characters: 0, depth: 1 };
  for (const { values, characters, depth } of parts) {
    whole.values += values;
    whole.characters += characters;
    whole.depth = Math.max(whole.depth, depth + 1);
  }
  if (whole.depth > LIMITS.specDepth) throw tooDeep();
  if (whole.characters > LIMITS.specBytes) throw refusal(specTooLarge("once its YAML aliases are expanded"));
  if (whole.values > LIMITS.specValues) {
    throw refusal(`the spec is over ${theLimit("specValues", "values")} once its YAML aliases are expanded`);
  }
  return whole;
}

function checkKeys({ items }: YAMLMap, place: (offset: number) => string): void {
  const seen = new Set<unknown>();
  for (const { key } of items) {
    if (!isScalar(key)) continue;
    if (seen.has(key.value)) throw unreadable(`Map keys must be unique ${place(key.range?.[0] ?? 0)}`);
    seen.add(key.value);
  }
}
