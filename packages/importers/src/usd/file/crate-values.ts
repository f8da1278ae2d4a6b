import { remembering } from "@crowdfarm/common";
import { fileFault } from "../../faults.ts";
import { type Budget, COST } from "./budget.ts";
import { inlined, NUMERIC_TYPES, readPacked, readPlain } from "./crate-numbers.ts";
import { type CrateTables, entryOf, readRep, type ValueRep } from "./crate-tables.ts";
import type { Cursor } from "./cursor.ts";
import type { Arc, Samples, Value } from "./layer.ts";

const TYPE = {
  string: 10,
  token: 11,
  asset: 12,
  pathListOp: 34,
  referenceListOp: 35,
  longListOp: 37,
  tokenVector: 41,
  specifier: 42,
  timeSamples: 46,
  payload: 47,
  stringVector: 50,
  payloadListOp: 55,
};
/** The bits of a list op's header, in the order in which their lists are stored. */
const LISTS = { explicit: 2, added: 4, prepended: 32, appended: 64 };
/** The versions of the format from which each thing holds. */
const SINCE = { rankless: 5, longSizes: 7, retimedPayloads: 8 };

/** Decodes what a crate file's fields hold. */
export class CrateValues {
  readonly #file: string;
  readonly #tables: CrateTables;
  readonly #cursor: Cursor;
  readonly #budget: Budget;
  /** Attributes share their times. */
  readonly #timesAt = remembering((at: number) => this.#times(at));

  constructor(file: string, tables: CrateTables, budget: Budget) {
    this.#file = file;
    this.#tables = tables;
    this.#cursor = tables.cursor;
    this.#budget = budget;
  }

  value(rep: ValueRep): Value {
    const { type, payload, isArray, isInline } = rep;
    if (rep.isEdit) throw fileFault(this.#file, "it holds array edits, which are not read. Export whole arrays.");
    const cursor = this.#cursor.seek(payload);
    const { tokens, strings } = this.#tables;
    const numeric = NUMERIC_TYPES.get(type);
    if (numeric) {
      if (!isArray) return isInline ? inlined(numeric, payload) : readPlain(cursor, numeric, 1, this.#budget);
      return (rep.isCompressed ? readPacked : readPlain)(cursor, numeric, this.#arraySize(rep), this.#budget);
    }
    if (type === TYPE.string || type === TYPE.token || type === TYPE.asset) {
      const table = type === TYPE.token || (type === TYPE.asset && isInline) ? tokens : strings;
      if (isInline) return [entryOf(cursor, table, payload)];
      return this.#list(() => this.#entry(table), isArray ? this.#arraySize(rep) : 1);
    }
    if (type === TYPE.specifier) return [entryOf(cursor, ["def", "over", "class"], payload)];
    if (type === TYPE.tokenVector) return this.#list(() => this.#entry(tokens));
    if (type === TYPE.stringVector) return this.#list(() => this.#entry(strings));
    if (type === TYPE.pathListOp) return this.#listOp(() => this.#path());
    if (type === TYPE.longListOp) return Float64Array.from(this.#listOp(() => cursor.signed(8)));
    return null;
  }

  texts(rep: ValueRep): string[] {
    const value = this.value(rep);
    return Array.isArray(value) ? value : [];
  }

  /** Each half of them starts with the distance to its data. */
  samples({ type, payload }: ValueRep): Samples {
    const cursor = this.#cursor;
    if (type !== TYPE.timeSamples) throw cursor.damaged("time samples are of another type");
    const timesRep = readRep(this.#jump(payload));
    const count = this.#jump(cursor.at).uint64();
    const first = cursor.at;
    const times = count === 0 ? new Float64Array() : this.#timesAt(timesRep.payload);
    if (count !== times.length) throw cursor.damaged("time samples do not match their times");
    return { times, at: (index) => this.value(readRep(cursor.seek(first + 8 * index))) };
  }

  /** References or payloads. */
  arcs({ type, payload }: ValueRep, kind: Arc["kind"]): Arc[] {
    const cursor = this.#cursor.seek(payload);
    const arc = (): Arc => {
      this.#budget.spend(COST.property);
      const [source, path] = [this.#entry(this.#tables.strings), this.#path()];
      const hasOffset = type === TYPE.referenceListOp || this.#tables.version >= SINCE.retimedPayloads;
      const [offset, scale] = hasOffset ? [cursor.float64(), cursor.float64()] : [0, 1];
      if (type === TYPE.referenceListOp) this.#list(() => readRep(this.#jump(cursor.at + 4)));
      return { kind, source: source || undefined, path: path || undefined, retimed: offset !== 0 || scale !== 1 };
    };
    if (type === TYPE.payload) return [arc()].filter(({ source, path }) => source ?? path);
    return type === TYPE.referenceListOp || type === TYPE.payloadListOp ? this.#listOp(arc) : [];
  }

  #jump(from: number): Cursor {
    return this.#cursor.seek(from + this.#cursor.seek(from).signed(8));
  }

  #times(at: number): Float64Array {
    const cursor = this.#cursor.seek(at);
    const times = Float64Array.from(this.#list(() => cursor.float64()));
    if (times.every((time, i) => Number.isFinite(time) && (i === 0 || time > times[i - 1]))) return times;
    throw cursor.damaged("the times of some samples do not ascend");
  }

  #arraySize({ payload }: ValueRep): number {
    if (payload === 0) return 0;
    if (this.#tables.version < SINCE.rankless) this.#cursor.uint32();
    return this.#tables.version < SINCE.longSizes ? this.#cursor.uint32() : this.#cursor.uint64();
  }

  #entry(table: string[]): string {
    return entryOf(this.#cursor, table, this.#cursor.uint32());
  }

  /** The empty path is in no tree. */
  #path(): string {
    return this.#tables.paths.get(this.#cursor.uint32())?.text ?? "";
  }

  #list<T>(item: () => T, count = this.#cursor.uint64()): T[] {
    if (count > 0 && count > this.#cursor.left) throw this.#cursor.damaged("it is cut short");
    this.#budget.spend(COST.text * count);
    return Array.from({ length: count }, item);
  }

  /** The list that it makes of an empty one. */
  #listOp<T>(item: () => T): T[] {
    const header = this.#cursor.uint8();
    const [explicit, added, prepended, appended] = Object.values(LISTS).map((bit) =>
      header & bit ? this.#list(item) : [],
    );
    return explicit.concat(prepended, added, appended);
  }
}
