import type { Material } from "@crowdfarm/character";
import { remembering } from "@crowdfarm/common";
import { SetPiece } from "@crowdfarm/crowd";
import type { JobContext } from "@crowdfarm/farm/graph";
import type { Camera } from "@crowdfarm/geometry";
import type { PlacedSet } from "@crowdfarm/place";
import { linearColor } from "@crowdfarm/solvers/color";
import { readData } from "../data.ts";
import { role } from "../roles.ts";
import type { PieceUse } from "./plan.ts";
import { Recent } from "./recent.ts";
import { type PreparedModel, unpackModel } from "./stored-model.ts";

export function loadCamera(context: JobContext): Promise<Camera> {
  return readData(context, role.camera, "camera");
}

/** Of blobs. Their clips grow to a few times this as they are played. */
const KEPT_BYTES = 32 * 2 ** 20;
const recent = new Recent<unknown>(KEPT_BYTES);

/** A process's next job mostly needs what its last one did. So the result is shared, and must not be changed. */
function readShared<Stored, T>(context: JobContext, input: string, name: string, unpack: (stored: Stored) => T) {
  const read = async () => unpack(await readData<Stored>(context, input, name));
  const blob = context.inputs[input]?.[name];
  return blob ? (recent.get(blob.sha256, blob.bytes, read) as Promise<T>) : read();
}

export function loadModel(context: JobContext, input: string): Promise<PreparedModel> {
  return readShared(context, input, "model", unpackModel);
}

/** Of a recipe: all that a far body takes from it. */
export function loadMaterials(context: JobContext, input: string): Promise<Material[]> {
  return readShared(context, input, "materials", (materials: Material[]) => materials);
}

/** Each piece is the input `roleOf` its index. One that is placed comes once for each place where it could show. */
export async function loadSet(context: JobContext, uses: PieceUse[], roleOf = role.setPiece): Promise<SetPiece[]> {
  const placedSets = remembering((layer: number) => readData<PlacedSet[]>(context, role.crowd(layer), "sets"));
  const pieces = uses.map(async (use, index) => {
    const model = await loadModel(context, roleOf(index));
    const materials = model.materials.map((material) => dress(material, use));
    const piece = new SetPiece({ ...model, materials }, use.placement);
    const { placed } = use;
    if (!placed) return [piece];
    const sets = (await placedSets(placed.layer)).filter(
      ({ element, couldShow }) => couldShow && element === placed.element,
    );
    return sets.map(({ transform }) => piece.under(transform));
  });
  return (await Promise.all(pieces)).flat();
}

function dress(material: Material, { color, opacity = 1 }: PieceUse): Material {
  return {
    ...material,
    color: color === undefined ? material.color : linearColor(color),
    opacity: material.alphaMode === "opaque" ? opacity : material.opacity * opacity,
    alphaMode: opacity < 1 ? "blend" : material.alphaMode,
  };
}
