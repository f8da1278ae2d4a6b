import { type Material, type Mesh, makeMaterial, transformMesh, triangleCount } from "@crowdfarm/character";
import { LIMITS, quote, theLimit } from "@crowdfarm/common";
import {
  identityAffine,
  inverseOf,
  makeTransform,
  matrixOf,
  normalizeQuat,
  ROTATION,
  SCALE,
} from "@crowdfarm/geometry";
import type { Material as GltfMaterial, Node, Primitive, Skin } from "@gltf-transform/core";
import type { InstancedMesh } from "@gltf-transform/extensions";
import { fileFault } from "../faults.ts";
import type { Bind, Part, Scene } from "../scene.ts";
import { TextureShelf } from "../textures.ts";
import { floatsOf, type Gltf } from "./document.ts";
import { readMaterial, type UvLayout } from "./materials.ts";
import type { Morphs } from "./morphs.ts";
import { hasVertexAlpha, isLines, readPrimitive } from "./primitive.ts";

/** The meshes on some nodes, with the materials and textures that they use. `indexOf` numbers all the nodes. */
export async function readParts(
  gltf: Gltf,
  shown: Node[],
  indexOf: ReadonlyMap<Node, number>,
  morphs: Morphs,
): Promise<Pick<Scene, "parts" | "materials" | "textures">> {
  const shelf = new TextureShelf(gltf.file);
  const materials: Material[] = [];
  const uses = new Map<GltfMaterial | null, { material: number; layout?: UvLayout }>();
  const useOf = async (primitive: Primitive) => {
    const source = primitive.getMaterial();
    let use = uses.get(source);
    if (!use) {
      const name = source && (source.getName() || `material${gltf.document.getRoot().listMaterials().indexOf(source)}`);
      const { material, layout } =
        source && name ? await readMaterial(gltf, source, name, shelf) : { material: makeMaterial("default") };
      use = { material: materials.push(material) - 1, layout };
      uses.set(source, use);
    }
    if (source?.getAlphaMode() === "BLEND" && hasVertexAlpha(gltf, primitive)) {
      materials[use.material].alphaMode = "blend";
      gltf.warnings.add(`The alpha of vertex colours is not read for material ${quote(materials[use.material].name)}.`);
    }
    return use;
  };

  const parts: Part[] = [];
  let triangles = 0;
  for (const node of shown) {
    const source = node.getMesh();
    const place = indexOf.get(node);
    if (!source || place === undefined) continue;
    const names = namesOf(gltf, node, place);
    const label = `mesh ${quote(names[0])}`;
    const targets = morphs.of.get(node) ?? [];
    // Exporters leave a skin on meshes that have no weights. Those stay rigid.
    const hasWeights = source.listPrimitives().some((primitive) => primitive.getAttribute("WEIGHTS_0"));
    const skin = hasWeights && node.getSkin()?.listJoints().length ? node.getSkin() : null;
    const binds = skin ? bindsOf(gltf, skin, indexOf) : [{ node: place, matrix: identityAffine() }];

    const meshes: Mesh[] = [];
    for (const primitive of source.listPrimitives()) {
      if (isLines(primitive)) continue;
      const use = { ...(await useOf(primitive)), label, targets, jointCount: skin ? binds.length : 0 };
      const mesh = readPrimitive(gltf, primitive, use);
      if (mesh) meshes.push(mesh);
    }
    if (meshes.length === 0) continue;

    const instances = instancesOf(gltf, node, label);
    triangles += triangleCount(meshes) * (instances?.length ?? 1);
    if (triangles > LIMITS.triangles) {
      throw fileFault(
        gltf.file,
        `it is over ${theLimit("triangles", "triangles")}. Split it, or use a lighter stand-in.`,
      );
    }
    const placed = instances?.flatMap((matrix) => meshes.map((mesh) => transformMesh(mesh, matrix))) ?? meshes;
    parts.push({ names, meshes: placed, binds, skinned: skin !== null });
  }
  return { parts, materials, textures: shelf.textures };
}

/** Of the mesh on a node, which is at `place` in the file's order. */
export function namesOf({ json, order }: Gltf, node: Node, place: number): string[] {
  const names = [...new Set([node.getName(), node.getMesh()?.getName() ?? ""])].filter((name) => name !== "");
  return names.length > 0 ? names : [`mesh${json.nodes[order[place]].mesh}`];
}

function bindsOf(gltf: Gltf, skin: Skin, indexOf: ReadonlyMap<Node, number>): Bind[] {
  const root = gltf.document.getRoot();
  const index = root.listSkins().indexOf(skin);
  const accessor = skin.getInverseBindMatrices();
  const matrices = accessor && floatsOf(gltf, accessor, 16, `inverseBindMatrices of skins[${index}]`);
  const nodes = root.listNodes();
  // From the JSON, because the document lists a joint only once, however often the skin does.
  return gltf.json.skins[index].joints.map((joint, i) => {
    const columns = matrices?.subarray(i * 16, (i + 1) * 16).filter((_, at) => at % 4 < 3);
    const matrix = columns ? Float64Array.from(columns) : identityAffine();
    if (!inverseOf(matrix)) {
      const name = quote(nodes[joint].getName() || `nodes[${joint}]`);
      throw fileFault(gltf.file, `the bind matrix of joint ${name} is missing or has no scale. Bind the skin again.`);
    }
    return { node: indexOf.get(nodes[joint]) ?? -1, matrix };
  });
}

export function instancesOf(gltf: Gltf, node: Node, label: string): Float64Array[] | undefined {
  const instancing = node.getExtension<InstancedMesh>("EXT_mesh_gpu_instancing");
  const channels = [
    { semantic: "TRANSLATION", offset: 0, width: 3 },
    { semantic: "ROTATION", offset: ROTATION, width: 4 },
    { semantic: "SCALE", offset: SCALE, width: 3 },
  ].flatMap(({ semantic, offset, width }) => {
    const accessor = instancing?.getAttribute(semantic);
    return accessor ? [{ offset, width, values: floatsOf(gltf, accessor, width, `${semantic} of ${label}`) }] : [];
  });
  if (channels.length === 0) return undefined;
  return Array.from({ length: channels[0].values.length / channels[0].width }, (_, i) => {
    const transform = Float64Array.from(makeTransform());
    for (const { offset, width, values } of channels)
      transform.set(values.subarray(i * width, (i + 1) * width), offset);
    normalizeQuat(transform, ROTATION);
    return matrixOf(transform);
  });
}
