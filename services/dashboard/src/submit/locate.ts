import { type Fault, fieldName } from "@crowdfarm/spec";
import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";

/** `from` and `to` count characters. A fault of a field that the text does not hold has no place. */
export type PlacedFault = Fault & { place?: { from: number; to: number; line: number } };

type Span = [from: number, to: number];

/** Finds each fault's field in the text, or else the nearest field that should have held it. */
export function locate(text: string, faults: Fault[]): PlacedFault[] {
  const lines = new LineCounter();
  const spans = new Map(spansOf(parseDocument(text, { lineCounter: lines }).contents, []));
  const placed = faults.map((fault): PlacedFault => {
    const span = fault.field ? spanOfField(spans, fault.field) : spanInMessage(lines, fault.message);
    if (!span) return fault;
    const [from, end] = span.map((offset) => Math.min(offset, text.length));
    const to = from + text.slice(from, end).split("\n")[0].length;
    return { ...fault, place: { from, to, line: lines.linePos(from).line } };
  });
  return placed.sort((a, b) => (a.place?.from ?? -1) - (b.place?.from ?? -1));
}

/** A field's span is its key, with its value if that is a scalar. */
function* spansOf(node: unknown, path: PropertyKey[]): Generator<[string, Span]> {
  if (isSeq(node)) {
    for (const [index, item] of node.items.entries()) {
      if (isNode(item) && item.range) yield [fieldName(...path, index), [item.range[0], item.range[1]]];
      yield* spansOf(item, [...path, index]);
    }
  } else if (isMap(node)) {
    for (const { key, value } of node.items) {
      if (!isScalar(key) || !key.range) continue;
      const here = [...path, key.source ?? String(key.value)];
      yield [fieldName(...here), [key.range[0], (isScalar(value) && value.range?.[1]) || key.range[1]]];
      yield* spansOf(value, here);
    }
  }
}

function spanOfField(spans: Map<string, Span>, field: string): Span | undefined {
  for (let end = field.length; end > 0; end--) {
    const span = (end === field.length || ".[".includes(field[end])) && spans.get(field.slice(0, end));
    if (span) return span;
  }
  return undefined;
}

/** A text that does not parse has no fields, so its faults name their places. */
function spanInMessage({ lineStarts }: LineCounter, message: string): Span | undefined {
  const [, line, column] = (/at line (\d+), column (\d+)/.exec(message) ?? []).map(Number);
  const from = lineStarts[line - 1] + column - 1;
  return Number.isNaN(from) ? undefined : [from, from + 1];
}
