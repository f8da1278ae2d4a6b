import { quote } from "@crowdfarm/common";
import { type Budget, COST } from "./budget.ts";
import { type Arc, emptySpec, type Metadata, type PrimSpec, type PropertySpec, type Value, widthOf } from "./layer.ts";
import { UsdaScanner } from "./usda-scanner.ts";

const LIST_EDITS = new Set(["add", "append", "prepend", "delete", "reorder"]);
const QUALIFIERS = new Set(["custom", "uniform", "varying", "config"]);
const LISTED_ARCS = new Map<string, Arc["kind"]>([
  ["subLayers", "sublayer"],
  ["references", "reference"],
  ["payload", "payload"],
  ["inherits", "inherit"],
  ["specializes", "specialize"],
]);
const BRACED_ARCS = new Map<string, Arc["kind"]>([
  ["clips", "value clip"],
  ["relocates", "relocate"],
]);
const SINGLE_PRECISION = /^(float|half|quat[fh]|[a-z]+\d[fh])/i;

export function parseUsda(file: string, text: string, budget: Budget): PrimSpec {
  return new UsdaParser(new UsdaScanner(file, text), budget).layer();
}

class UsdaParser {
  readonly #scanner: UsdaScanner;
  readonly #budget: Budget;
  /** The numbers of the value that is being read. */
  #numbers = new Float64Array(1024);

  constructor(scanner: UsdaScanner, budget: Budget) {
    this.#scanner = scanner;
    this.#budget = budget;
  }

  layer(): PrimSpec {
    const root = emptySpec("");
    this.#metadata(root.metadata, root);
    while (this.#scanner.peek() !== "") this.#statement(root, 0);
    return root;
  }

  #word(what: string): string {
    const word = this.#scanner.word();
    if (word === undefined) throw this.#scanner.unexpected(what);
    return word;
  }

  #name(): string {
    const name = this.#scanner.string();
    if (name === undefined) throw this.#scanner.unexpected("a name in quotes");
    return name;
  }

  #statement(parent: PrimSpec, depth: number): void {
    const word = this.#word("a prim or a property");
    if (word === "def" || word === "over" || word === "class") this.#prim(parent, word, depth + 1);
    else if (word === "variantSet") {
      parent.arcs.push({ kind: "variant set", source: this.#name() });
      this.#scanner.expect("=");
      this.#scanner.skipBraces();
    } else if (LIST_EDITS.has(word)) this.#property(parent, this.#word("a property"), word);
    else this.#property(parent, word);
  }

  #prim(parent: PrimSpec, specifier: PrimSpec["specifier"], depth: number): void {
    const scanner = this.#scanner;
    const type = scanner.word() ?? "";
    const name = this.#name();
    if (!/^[^/.\s]+$/.test(name)) throw scanner.fault(`${quote(name.slice(0, 40))} cannot be the name of a prim.`);
    const prim = { ...emptySpec(`${parent.path}/${name}`), specifier, type };
    if (parent.children.has(name)) throw scanner.fault(`there are two prims ${quote(prim.path)}. Rename one.`);
    this.#budget.checkDepth(depth);
    this.#budget.spend(COST.prim + COST.character * prim.path.length);
    parent.children.set(name, prim);
    this.#metadata(prim.metadata, prim);
    scanner.expect("{");
    while (!scanner.take("}")) this.#statement(prim, depth);
  }

  /** `first` is the first word after the `edit` of a list, such as `prepend`. */
  #property(prim: PrimSpec, first: string, edit?: string): void {
    const scanner = this.#scanner;
    if (edit === "reorder" && scanner.take("=")) {
      this.#value("");
      return;
    }
    let type = first;
    while (QUALIFIERS.has(type)) type = this.#word("a type");
    if (scanner.take("[")) {
      scanner.expect("]");
      type += "[]";
    }
    const name = this.#word("the name of a property");
    const part = scanner.take(".") ? this.#word("timeSamples, connect or spline") : undefined;
    this.#budget.spend(COST.property);
    const property: PropertySpec = prim.properties.get(name) ?? {
      type: type === "rel" ? "" : type,
      metadata: new Map(),
    };
    prim.properties.set(name, property);
    if (scanner.take("=")) {
      if (part === "timeSamples") this.#samples(property);
      else if (part === "spline") property.hasSpline = scanner.skipBraces();
      else if (part === "connect" || type === "rel") this.#targets(prim, property, edit);
      else {
        const value = this.#value(type);
        property.value = () => value;
      }
    }
    this.#metadata(property.metadata);
  }

  #targets(prim: PrimSpec, property: PropertySpec, edit?: string): void {
    const written = this.#value("");
    if (edit === "delete" || edit === "reorder") return;
    const paths = Array.isArray(written) ? written.map((path) => this.#anchored(prim, path)) : [];
    const known = edit === undefined ? [] : (property.targets ?? []);
    this.#budget.spend(COST.text * known.length);
    property.targets = edit === "prepend" ? paths.concat(known) : known.concat(paths);
  }

  #anchored({ path: anchor }: PrimSpec, path: string): string {
    if (path === "" || path.startsWith("/")) return path;
    this.#budget.spend(COST.character * anchor.length);
    const steps = anchor.split("/");
    for (const step of path.split("/")) {
      if (step === "..") steps.pop();
      else if (step !== ".") steps.push(step);
    }
    return steps.join("/").replace("/.", ".");
  }

  #samples(property: PropertySpec): void {
    const scanner = this.#scanner;
    const values = new Map<number, Value>();
    scanner.expect("{");
    while (!scanner.take("}")) {
      const time = scanner.number();
      if (time === undefined) throw scanner.unexpected("a time");
      if (!Number.isFinite(time)) throw scanner.fault(`${time} cannot be the time of a sample.`);
      scanner.expect(":");
      values.set(time, this.#value(property.type));
      scanner.take(",");
    }
    const times = Float64Array.from(values.keys()).sort();
    property.samples = { times, at: (index) => values.get(times[index]) ?? null };
  }

  /** What stands in brackets after a prim or a property, if anything does. Arcs go to `prim`. */
  #metadata(metadata: Metadata, prim?: PrimSpec): void {
    const scanner = this.#scanner;
    if (!scanner.take("(")) return;
    while (!scanner.take(")")) {
      if (scanner.string() !== undefined) continue;
      const first = this.#word('metadata or ")"');
      const key = LIST_EDITS.has(first) ? this.#word("metadata") : first;
      const isRemoval = first === "delete" || first === "reorder";
      scanner.expect("=");
      const [listed, braced] = [LISTED_ARCS.get(key), BRACED_ARCS.get(key)];
      if (prim && listed) {
        const arcs = this.#arcs(prim, listed);
        if (!isRemoval) prim.arcs = first === "prepend" ? arcs.concat(prim.arcs) : prim.arcs.concat(arcs);
      } else if (prim && braced) {
        if (scanner.skipBraces()) prim.arcs.push({ kind: braced });
      } else {
        const value = this.#value("");
        if (!isRemoval) metadata.set(key, value);
      }
    }
  }

  #arcs(prim: PrimSpec, kind: Arc["kind"]): Arc[] {
    const scanner = this.#scanner;
    const arc = (): Arc => {
      const [source, path] = [scanner.asset(), scanner.path()];
      if (source === undefined && path === undefined) throw scanner.unexpected("a file or a prim");
      const offset: Metadata = new Map();
      this.#metadata(offset);
      this.#budget.spend(COST.property + COST.text * prim.arcs.length);
      const retimed = Number(offset.get("offset") ?? 0) !== 0 || Number(offset.get("scale") ?? 1) !== 1;
      return { kind, source: source || undefined, path: path ? this.#anchored(prim, path) : undefined, retimed };
    };
    if (!scanner.take("[")) return scanner.word() === "None" ? [] : [arc()];
    const arcs: Arc[] = [];
    for (; !scanner.take("]"); scanner.take(",")) arcs.push(arc());
    return arcs;
  }

  /** One value, however its lists and tuples nest. `type` is empty for metadata, which declares none. */
  #value(type: string): Value {
    const scanner = this.#scanner;
    const texts: string[] = [];
    let count = 0;
    let depth = 0;
    do {
      if (scanner.take("(") || scanner.take("[")) depth++;
      else if (depth > 0 && (scanner.take(")") || scanner.take("]"))) depth--;
      else if (depth === 0 || !scanner.take(",")) {
        const item = scanner.number() ?? scanner.string() ?? scanner.asset() ?? scanner.path() ?? this.#bare(type);
        if (item === null && depth === 0) return null;
        if (typeof item === "number") this.#push(count++, item);
        else if (item !== null) {
          this.#budget.spend(COST.text);
          texts.push(item);
        }
      }
    } while (depth > 0);
    this.#budget.spend(COST.instance);
    if (texts.length > 0 && count > 0 && type !== "") throw scanner.fault(`a ${type} here mixes numbers and text.`);
    return texts.length > 0 ? texts : this.#typed(type, this.#numbers.subarray(0, count));
  }

  /** A dictionary, or a word without quotes. */
  #bare(type: string): number | string | null {
    if (this.#scanner.peek() === "{") {
      this.#scanner.skipBraces();
      return null;
    }
    const word = this.#word("a value");
    if (word === "None" || word === "AnimationBlock") return null;
    if (/^(true|false)$/i.test(word)) return Number(/^t/i.test(word));
    if (type === "") return word;
    throw this.#scanner.fault(`${quote(word.slice(0, 40))} is not a value of a ${type}.`);
  }

  #push(at: number, number: number): void {
    if (at === this.#numbers.length) {
      this.#budget.spend(this.#numbers.byteLength);
      const larger = new Float64Array(2 * at);
      larger.set(this.#numbers);
      this.#numbers = larger;
    }
    this.#numbers[at] = number;
  }

  #typed(type: string, numbers: Float64Array): Value {
    const width = widthOf(type);
    if (type !== "" && (type.endsWith("[]") ? numbers.length % width !== 0 : numbers.length !== width))
      throw this.#scanner.fault(`${numbers.length} numbers do not make a ${type}.`);
    const isSingle = SINGLE_PRECISION.test(type);
    this.#budget.spend(numbers.length * (isSingle ? 4 : 8));
    const values = isSingle ? new Float32Array(numbers) : numbers.slice();
    if (!type.startsWith("quat")) return values;
    for (let at = 0; at < values.length; at++) values[at] = numbers[at % 4 === 3 ? at - 3 : at + 1];
    return values;
  }
}
