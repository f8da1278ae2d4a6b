import { type InputError, quote } from "@crowdfarm/common";
import { fileFault } from "../faults.ts";
import { EARLIEST, hasValue, mergedTimes, valueAt } from "./attribute.ts";
import { COST } from "./file/budget.ts";
import { firstNumber, type Numbers, type PrimSpec, type PropertySpec, type Value } from "./file/layer.ts";
import type { Stage } from "./stage.ts";

/** One spec's say in a prim. */
export interface Opinion {
  spec: PrimSpec;
  /** From a path as the spec writes it to the path on the stage. */
  mapped(path: string): string;
  /** Whether it comes through one of the prim's own references. */
  isReferenced: boolean;
}

/** A prim of a stage, with its references followed. Values are those of the earliest time, unless one is given. */
export class Prim {
  readonly stage: Stage;
  readonly parent: Prim | undefined;
  readonly name: string;
  /** Empty for the pseudo-root. */
  readonly path: string;
  readonly depth: number;
  readonly type: string;
  /** Strongest first. */
  readonly opinions: Opinion[];
  readonly #children = new Map<string, Prim | undefined>();

  constructor(stage: Stage, parent: Prim | undefined, name: string, opinions: Opinion[]) {
    this.stage = stage;
    this.parent = parent;
    this.name = name;
    this.path = parent ? `${parent.path}/${name}` : "";
    this.depth = parent ? parent.depth + 1 : 0;
    this.type = opinions.find(({ spec }) => spec.type !== "")?.spec.type ?? "";
    this.opinions = opinions;
    stage.budget.checkDepth(this.depth);
    stage.budget.spend(COST.property * (1 + opinions.length) + COST.character * this.path.length);
  }

  fault(cause: string): InputError {
    return fileFault(this.stage.file, `${quote(this.path)} ${cause}`);
  }

  /** Notes something of it that is not carried over. */
  warn(cause: string): void {
    this.stage.warn(this, cause);
  }

  get isActive(): boolean {
    return firstNumber(this.metadata("active")) !== 0;
  }

  get isDefined(): boolean {
    return this.opinions.find(({ spec }) => spec.specifier !== "over")?.spec.specifier === "def";
  }

  get isInstance(): boolean {
    return firstNumber(this.metadata("instanceable")) === 1 && this.opinions.some((one) => one.isReferenced);
  }

  /** It and those above it, nearest first, without the pseudo-root. */
  get lineage(): Prim[] {
    const lineage: Prim[] = [];
    for (let prim: Prim = this; prim.parent; prim = prim.parent) lineage.push(prim);
    return lineage;
  }

  child(name: string): Prim | undefined {
    if (!this.#children.has(name)) {
      const own = this.#sourcesOfChildren().flatMap(({ spec, mapped }) => {
        const child = spec.children.get(name);
        return child ? { spec: child, mapped, isReferenced: false } : [];
      });
      const opinions = this.stage.withReferences(`${this.path}/${name}`, own);
      this.#children.set(name, own.length > 0 ? new Prim(this.stage, this, name, opinions) : undefined);
    }
    return this.#children.get(name);
  }

  /** Those that are defined, whether or not they are active. */
  get children(): Prim[] {
    const sources = this.#sourcesOfChildren().toReversed();
    const names = new Set(sources.flatMap(({ spec }) => [...spec.children.keys()]));
    this.stage.budget.spend(COST.text * names.size * sources.length);
    return [...names].flatMap((name) => this.child(name) ?? []).filter((child) => child.isDefined);
  }

  /** Nothing below an instance can be overridden. */
  #sourcesOfChildren(): Opinion[] {
    return this.isInstance ? this.opinions.filter((one) => one.isReferenced) : this.opinions;
  }

  metadata(key: string): Value | undefined {
    return this.opinions.find(({ spec }) => spec.metadata.has(key))?.spec.metadata.get(key);
  }

  get propertyNames(): string[] {
    const names = this.opinions.flatMap(({ spec }) => [...spec.properties.keys()]);
    this.stage.budget.spend(COST.text * names.length);
    return [...new Set(names)].sort();
  }

  propertyMetadata(name: string, key: string): Value | undefined {
    return this.#strongest(name, ({ metadata }) => metadata.has(key))?.property.metadata.get(key);
  }

  /** The strongest spec that gives it a value. */
  attribute(name: string): PropertySpec | undefined {
    return this.#strongest(name, hasValue)?.property;
  }

  /** The paths that a relationship or a connection leads to. */
  targets(name: string): string[] {
    const found = this.#strongest(name, ({ targets }) => targets !== undefined);
    this.stage.budget.spend(COST.text * (found?.property.targets?.length ?? 0));
    return found?.property.targets?.map(found.mapped) ?? [];
  }

  #strongest(name: string, fits: (property: PropertySpec) => boolean) {
    this.stage.budget.spend(this.opinions.length);
    for (const { spec, mapped } of this.opinions) {
      const property = spec.properties.get(name);
      if (property && fits(property)) return { property, mapped };
    }
    return undefined;
  }

  /** The times of the samples of those attributes that have several. */
  times(names: string[]): number[] {
    const lists = names.flatMap((name) => this.attribute(name)?.samples ?? []).map(({ times }) => times);
    const keyed = [...new Set(lists)].filter((times) => times.length > 1);
    for (const times of keyed) this.stage.budget.spend(COST.text * times.length);
    return mergedTimes(keyed);
  }

  value(name: string, time = EARLIEST): Value {
    const attribute = this.attribute(name);
    if (!attribute) return null;
    if (attribute.hasSpline && !attribute.samples?.times.length)
      throw this.fault(`animates ${quote(name)} with a spline, which is not read. Bake it to time samples.`);
    const value = valueAt(attribute, time);
    this.stage.budget.spend(COST.text + (value?.length ?? 0));
    return value;
  }

  /** Finite, and a whole number of elements of `width`. */
  numbers(name: string, width: number, time = EARLIEST): Numbers | undefined {
    const value = this.value(name, time);
    if (value === null) return undefined;
    if (Array.isArray(value) || value.length % width !== 0) throw this.fault(`has ${quote(name)} of the wrong type.`);
    for (let at = 0; at < value.length; at++) {
      if (!Number.isFinite(Math.fround(value[at])))
        throw this.fault(`has ${value[at]} in ${quote(name)}, which cannot be computed with.`);
    }
    return value;
  }

  /** One element of `width` numbers. */
  tuple(name: string, width: number, time = EARLIEST): number[] | undefined {
    const numbers = this.numbers(name, width, time);
    return numbers?.length ? [...numbers.subarray(0, width)] : undefined;
  }

  number(name: string, time = EARLIEST): number | undefined {
    return this.numbers(name, 1, time)?.at(0);
  }

  words(name: string, time = EARLIEST): string[] | undefined {
    const value = this.value(name, time);
    if (value === null || Array.isArray(value)) return value ?? undefined;
    if (value.length === 0) return [];
    throw this.fault(`has ${quote(name)} of the wrong type.`);
  }

  word(name: string, time = EARLIEST): string | undefined {
    return this.words(name, time)?.at(0);
  }
}
