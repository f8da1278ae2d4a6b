import { quote } from "@crowdfarm/common";
import { AFFINE, invertAffine } from "@crowdfarm/geometry";
import type { AssetFiles } from "../asset-files.ts";
import { fileFault } from "../faults.ts";
import { checkArcs, isInternalReference } from "./arcs.ts";
import { type Budget, COST } from "./file/budget.ts";
import { firstNumber, firstWord } from "./file/layer.ts";
import { openLayer } from "./file/open-layer.ts";
import { type Opinion, Prim } from "./prim.ts";

/** USD's own, for a file that states none. */
const FALLBACK = { metersPerUnit: 0.01, timeCodesPerSecond: 24 };

/** One USD file, with the references within it followed. Any other arc is refused. */
export class Stage {
  readonly file: string;
  readonly contents: AssetFiles;
  readonly budget: Budget;
  readonly root: Prim;
  /** A path. */
  readonly defaultPrim: string | undefined;
  readonly upAxis: "Y" | "Z";
  readonly metersPerUnit: number;
  readonly timeCodesPerSecond: number;
  readonly framesPerSecond: number;
  /** From its space to metres with Y up. With Z up, what faced -Y faces +Z. */
  readonly toMetres: Float64Array;
  readonly fromMetres: Float64Array;
  readonly #warned = new Map<string, Set<Prim>>();
  /** The prims whose references are being followed. */
  readonly #following = new Set<string>();

  constructor(files: AssetFiles) {
    const layer = openLayer(files);
    checkArcs(layer);
    this.file = layer.file;
    this.contents = layer.contents;
    this.budget = layer.budget;
    const { metadata } = layer.root;
    const rate = (key: string) => {
      const value = firstNumber(metadata.get(key));
      if (value === undefined || (value >= 1e-9 && value <= 1e9)) return value;
      throw fileFault(this.file, `its ${key} is ${value}. It must be above 0, and at most a billion.`);
    };
    const upAxis = firstWord(metadata.get("upAxis")) ?? "Y";
    if (upAxis !== "Y" && upAxis !== "Z") throw fileFault(this.file, `its upAxis is ${quote(upAxis)}, not Y or Z.`);
    this.upAxis = upAxis;
    this.defaultPrim = firstWord(metadata.get("defaultPrim"))?.replace(/^\/?/, "/");
    this.metersPerUnit = rate("metersPerUnit") ?? FALLBACK.metersPerUnit;
    this.timeCodesPerSecond = rate("timeCodesPerSecond") ?? rate("framesPerSecond") ?? FALLBACK.timeCodesPerSecond;
    this.framesPerSecond = rate("framesPerSecond") ?? this.timeCodesPerSecond;
    const axes = upAxis === "Y" ? [1, 0, 0, 0, 1, 0, 0, 0, 1] : [1, 0, 0, 0, 0, -1, 0, 1, 0];
    this.toMetres = Float64Array.of(...axes.map((term) => term * this.metersPerUnit), 0, 0, 0);
    this.fromMetres = new Float64Array(AFFINE);
    invertAffine(this.toMetres, 0, this.fromMetres, 0);
    this.root = new Prim(this, undefined, "", [{ spec: layer.root, mapped: (path) => path, isReferenced: false }]);
  }

  /** Undefined for one that is absent, or inactive. */
  primAt(path: string): Prim | undefined {
    const prim = this.#composedAt(path);
    return prim?.lineage.every(({ isActive }) => isActive) ? prim : undefined;
  }

  #composedAt(path: string): Prim | undefined {
    this.budget.spend(COST.character * path.length);
    let prim = path.startsWith("/") ? this.root : undefined;
    for (const name of path.split("/").slice(1)) prim = prim?.child(name);
    return prim;
  }

  /** The opinions of the prim at `path`, each followed by those of the prims that it references. */
  withReferences(path: string, own: Opinion[]): Opinion[] {
    if (own.every(({ spec }) => spec.arcs.length === 0)) return own;
    const fault = (cause: string) => fileFault(this.file, `${quote(path)} ${cause}`);
    if (this.#following.has(path)) throw fault("has references that lead back to it.");
    this.#following.add(path);
    this.budget.checkChain(this.#following.size, "references");
    try {
      return own.flatMap((opinion) => {
        const referenced = opinion.spec.arcs.filter(isInternalReference).flatMap(({ path: to = this.defaultPrim }) => {
          if (to !== undefined && isWithin(path, to)) throw fault("has references that lead back to it.");
          const target = to === undefined ? undefined : this.#composedAt(to);
          if (!target) throw fault(`references ${quote(to ?? "the default prim")}, which is not in the file.`);
          this.budget.spend(COST.instance * target.opinions.length);
          const moved = (named: string) =>
            isWithin(named, target.path) ? path + named.slice(target.path.length) : named;
          return target.opinions.map(({ spec, mapped }) => ({
            spec,
            mapped: (named: string) => moved(mapped(named)),
            isReferenced: true,
          }));
        });
        return [opinion, ...referenced];
      });
    } finally {
      this.#following.delete(path);
    }
  }

  /** A time code in seconds. */
  seconds(time: number): number {
    const seconds = time / this.timeCodesPerSecond;
    if (Math.abs(seconds) < 2 ** 31) return seconds;
    throw fileFault(this.file, `it has a sample at the time code ${time}, which is too far off to compute with.`);
  }

  /** What to say of a prim with keys, if the shot runs at another rate. */
  rateMismatch(fps: number): string | undefined {
    if (Math.abs(this.framesPerSecond / fps - 1) <= 1e-6) return undefined;
    return `is keyed at ${this.framesPerSecond} frames a second, and the shot has ${Number(fps.toFixed(3))}, so its frame numbers shift.`;
  }

  warn(prim: Prim, cause: string): void {
    this.#warned.set(cause, (this.#warned.get(cause) ?? new Set<Prim>()).add(prim));
  }

  /** One for each cause, however many prims have it. */
  get warnings(): string[] {
    const ofPrims = [...this.#warned].map(([cause, prims]) => {
      const [first] = prims;
      return `${quote(first.path)}${prims.size > 1 ? ` and ${prims.size - 1} more` : ""}: ${cause}`;
    });
    if (this.root.metadata("metersPerUnit")) return ofPrims;
    return ["It states no metersPerUnit, so it is read in centimetres, as USD does.", ...ofPrims];
  }
}

function isWithin(path: string, top: string): boolean {
  return path.startsWith(top) && /^[/.]?$/.test(path.charAt(top.length));
}
