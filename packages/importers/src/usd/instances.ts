import { makeTransform, matrixOf, normalizeQuat, ROTATION, SCALE, type Vec3, vec3At } from "@crowdfarm/geometry";
import { COST } from "./file/budget.ts";
import type { Prim } from "./prim.ts";

/** The attributes that place the points of a Points prim, or the instances of a PointInstancer. */
export const PLACING = [
  "points",
  "positions",
  "orientations",
  "orientationsf",
  "scales",
  "protoIndices",
  "ids",
  "invisibleIds",
];

export function holdsPoints({ type }: Prim): boolean {
  return type === "Points" || type === "PointInstancer";
}

/** The points of a Points prim or a PointInstancer at one time. */
export class Instances {
  /** Of all, whether they are shown or not. */
  readonly count: number;
  /** Those that are neither invisible nor inactive, by their places in the arrays. */
  readonly shown: number[] = [];
  readonly #prim: Prim;
  readonly #ids: ArrayLike<number> | undefined;
  readonly #prototypes: ArrayLike<number> | undefined;
  readonly #channels: { offset: number; width: number; values: ArrayLike<number> | undefined }[];

  constructor(prim: Prim, time: number) {
    this.#prim = prim;
    const isInstancer = prim.type === "PointInstancer";
    const positions = prim.numbers(isInstancer ? "positions" : "points", 3, time) ?? [];
    const count = positions.length / 3;
    this.count = count;
    prim.stage.budget.spend(COST.text * count);
    const each = (name: string, width: number) => {
      const values = prim.numbers(name, width, time);
      if (!values?.length) return undefined;
      if (values.length === count * width) return values;
      throw prim.fault(`has ${values.length / width} ${name} for ${count} positions.`);
    };
    this.#ids = each("ids", 1);
    this.#prototypes = each("protoIndices", 1);
    this.#channels = [
      { offset: 0, width: 3, values: positions },
      { offset: ROTATION, width: 4, values: each("orientationsf", 4) ?? each("orientations", 4) },
      { offset: SCALE, width: 3, values: each("scales", 3) },
    ];
    const hidden = new Set<unknown>(prim.numbers("invisibleIds", 1, time));
    const inactive = prim.metadata("inactiveIds") ?? [];
    prim.stage.budget.spend(COST.text * (hidden.size + inactive.length));
    for (const id of inactive) hidden.add(id);
    for (let index = 0; index < count; index++) if (!hidden.has(this.idOf(index))) this.shown.push(index);
  }

  get hasIds(): boolean {
    return this.#ids !== undefined;
  }

  /** Whether its points differ in more than their positions. */
  get hasPoses(): boolean {
    return this.#channels.slice(1).some(({ values }) => values);
  }

  positionOf(index: number): Vec3 {
    return vec3At(this.#channels[0].values ?? [], 3 * index);
  }

  idOf(index: number): number {
    return this.#ids?.[index] ?? index;
  }

  /** Which of an instancer's `prototypes` an instance is of. */
  prototypeOf<T>(index: number, prototypes: T[]): T {
    const prototype = prototypes[this.#prototypes?.[index] ?? -1];
    if (prototype !== undefined) return prototype;
    throw this.#prim.fault(
      `has protoIndices that do not name one of its ${prototypes.length} prototypes for each instance.`,
    );
  }

  /** From a point's space to the prim's. */
  matrixOf(index: number): Float64Array {
    this.#prim.stage.budget.spend(COST.instance);
    const transform = makeTransform();
    for (const { offset, width, values } of this.#channels) {
      for (let i = 0; values && i < width; i++) transform[offset + i] = values[index * width + i];
    }
    normalizeQuat(transform, ROTATION);
    return matrixOf(transform);
  }
}

/** The name of each of an instancer's prototypes. */
export function prototypeNames(instancer: Prim): string[] {
  return instancer.targets("prototypes").map((path) => path.slice(path.lastIndexOf("/") + 1));
}
