import { type Material, makeMaterial } from "@crowdfarm/character";
import { remembering } from "@crowdfarm/common";
import { vec3At } from "@crowdfarm/geometry";
import { type UsdPrims, uniqueNames } from "../scene.ts";
import { TextureShelf } from "../textures.ts";
import { readSurface, type Surface } from "./preview-surface.ts";
import type { Prim } from "./prim.ts";
import { type Counts, numericPrimvar } from "./primvar.ts";
import { boundMaterial } from "./shading.ts";
import type { Stage } from "./stage.ts";
import { findTexture } from "./texture-files.ts";
import type { UvLayout } from "./texture-input.ts";

/** How a mesh is to be dressed. */
export interface Look {
  material: number;
  /** The primvar of its vertex colours. */
  colors?: string;
  layout?: UvLayout;
}

/** Each plain colour is a material, which an agent's tint can show on. Past this many, they are vertex colours. */
const MOST_PLAIN_COLORS = 32;

/** The materials of a stage's meshes. Those that are alike are one, as the copies within instances are. */
export class Looks {
  readonly #shelf: TextureShelf;
  readonly #materials: Material[] = [];
  /** For each material, the prim that a render takes in its place, if the file is referenced. */
  readonly #prims: ({ path: string; uvs?: string } | undefined)[] = [];
  readonly #isReferenced: boolean;
  readonly #numbers = new Map<string, number>();
  readonly #plainColors = new Set<string>();
  readonly #surfaceOf: (material: Prim) => Promise<Surface | undefined>;

  constructor(stage: Stage, isReferenced: boolean) {
    this.#isReferenced = isReferenced;
    this.#shelf = new TextureShelf(stage.file);
    const load = remembering(async (reference: string) => {
      const bytes = findTexture(stage.contents, reference);
      return bytes && this.#shelf.add(reference, bytes);
    });
    this.#surfaceOf = remembering((material: Prim) => readSurface(material, this.#shelf, load));
  }

  get materials(): Material[] {
    const names = uniqueNames(this.#materials.map(({ name }) => name));
    return this.#materials.map((material, i) => ({ ...material, name: names[i] }));
  }

  get prims(): UsdPrims["materials"] {
    return this.materials.flatMap(({ name }, i) => (this.#prims[i] ? { name, ...this.#prims[i] } : []));
  }

  get textures() {
    return this.#shelf.textures;
  }

  /** `wearer` is the mesh, or one of its subsets. */
  async of(wearer: Prim, mesh: Prim, counts: Counts): Promise<Look> {
    const bound = boundMaterial(wearer, "preview");
    const surface = bound && (await this.#surfaceOf(bound));
    if (!surface) bound?.warn("A material with no UsdPreviewSurface is read as its meshes' displayColor.");
    const { material: plain, layout: own, colors } = surface ?? displayed(mesh, counts, bound?.name);
    const layout = this.#isReferenced ? unmoved(mesh, own) : own;
    const rendered = this.#isReferenced ? boundMaterial(wearer, "full") : undefined;
    const source = rendered && { path: rendered.path, uvs: layout?.primvar };
    const material = { ...plain, doubleSided: (mesh.number("doubleSided") ?? Number(mesh.type === "Plane")) !== 0 };

    const primvar = colors === undefined ? undefined : numericPrimvar(mesh, `primvars:${colors}`, 3, counts);
    if (!primvar) return { material: this.#numberOf(material, source), layout };
    if (mesh.times([`primvars:${colors}`]).length > 0) mesh.warn("Animated colours are read at their first sample.");
    const color = vec3At(primvar.values, 3 * primvar.elementAt(0));
    if (!primvar.per && this.#plainColors.size < MOST_PLAIN_COLORS) this.#plainColors.add(String(color));
    if (!primvar.per && this.#plainColors.has(String(color)))
      return { material: this.#numberOf({ ...material, color }, source), layout };
    return { material: this.#numberOf({ ...material, color: [1, 1, 1] }, source), layout, colors };
  }

  #numberOf(material: Material, source: { path: string; uvs?: string } | undefined): number {
    // A studio's materials may differ in networks that are not read here.
    const key = JSON.stringify([material, source?.path]);
    const number = this.#numbers.get(key) ?? this.#materials.push(material) - 1;
    this.#numbers.set(key, number);
    this.#prims[number] ??= source;
    return number;
  }
}

/** The uvs that its textures use, or else those that a mesh is likeliest to be textured by. */
function unmoved(mesh: Prim, layout: UvLayout | undefined): UvLayout | undefined {
  const isUvs = (name: string) => name.startsWith("primvars:") && mesh.attribute(name)?.type.startsWith("texCoord2");
  const found = mesh.attribute("primvars:st") ? "primvars:st" : mesh.propertyNames.find(isUvs);
  const primvar = layout?.primvar ?? found?.slice("primvars:".length);
  return primvar === undefined ? undefined : { primvar, scale: [1, 1], rotation: 0, translation: [0, 0] };
}

function displayed(mesh: Prim, counts: Counts, name = "default"): Surface {
  const opacities = numericPrimvar(mesh, "primvars:displayOpacity", 1, counts)?.values ?? [];
  let opacity = 1;
  for (const value of opacities) opacity = Math.min(opacity, value);
  if (opacities.some((value) => value !== opacity))
    mesh.warn("A displayOpacity that varies is read as its least value.");
  return { material: makeMaterial(name, opacity < 1 ? { opacity, alphaMode: "blend" } : {}), colors: "displayColor" };
}
