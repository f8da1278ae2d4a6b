// A character whose looks stay in the studio's own file. That file is never opened: what is known of it comes from the
// character's asset.
import type { Model, Origin, OriginBody } from "@crowdfarm/character";
import { groupBy } from "@crowdfarm/common";
import type { Attribute, Prim, Reference } from "./layer.ts";
import { looksPrim, tintedMaterials } from "./materials.ts";
import { skeletonTransforms } from "./skel.ts";

export interface StudioFile {
  path: string;
  prim?: string;
  /** The path of its materials' scope, below `prim`. */
  looks: string;
}

const IDENTITY: Attribute = { name: "xformOpOrder", type: "token[]", uniform: true, value: [] };

function topOf({ path, prim }: StudioFile, origin?: Origin): Reference {
  return { asset: path, primPath: prim ?? (origin?.isDefaultPrim === false ? origin.top : undefined) };
}

/** The scope /Looks, whose materials are the file's, and the class through which they reach it. */
export function studioLooks(model: Model, file: StudioFile): Prim[] {
  const { origin } = model;
  const referenceOf = (name: string): Reference | undefined => {
    if (!origin) return { primPath: `/Studio/${file.looks}/${exportedName(name)}` };
    const primPath = origin.materials.find((material) => material.name === name)?.path;
    if (primPath?.startsWith(`${origin.top}/`)) return { primPath: `/Studio${primPath.slice(origin.top.length)}` };
    return primPath === undefined ? undefined : { asset: file.path, primPath };
  };
  const own = looksPrim(model, "", tintedMaterials(model));
  const children = own.children?.map((material, index): Prim => {
    const reference = referenceOf(model.materials[index].name);
    return reference ? { name: material.name, displayName: material.displayName, reference } : material;
  });
  return [
    { name: "Studio", specifier: "class", reference: topOf(file, origin), instanceable: false },
    { ...own, children },
  ];
}

/** As exporters make a prim's name of a material's. */
function exportedName(name: string): string {
  return name.replace(/\W/g, "_").replace(/^(?![A-Za-z_])/, "_");
}

/**
 * What stands in /lod0 in place of a skeleton and meshes: the file itself. Its skeleton takes the model's rest pose, which
 * holds its units, `height` and `rotation`, and with it every mesh that is skinned to it, known here or not.
 */
export function studioBody({ skeleton }: Model, origin: Origin, body: OriginBody, file: StudioFile): Prim {
  const tree = overs(origin.top, [body.skeleton, ...body.meshes, ...body.hidden], (path) => {
    if (body.hidden.includes(path)) return { active: false };
    // The body is the SkelRoot.
    const placed = {
      type: body.roots.includes(path) ? "Xform" : undefined,
      instanceable: false,
      attributes: [IDENTITY],
    };
    if (path !== body.skeleton) return placed;
    return {
      ...placed,
      apiSchemas: ["SkelBindingAPI"],
      attributes: [IDENTITY, ...skeletonTransforms(skeleton, body.inverseBinds)],
      // To the body's own relationship, which each posed copy sets.
      relationships: { "skel:animationSource": "/lod0.skel:animationSource" },
    };
  });
  return { ...tree, specifier: undefined, reference: topOf(file, origin) };
}

/** What goes under a body that has a `studioBody`, to give its meshes the `extent` of its poses. */
export function studioExtents({ top }: Origin, { meshes }: OriginBody, extent: Attribute): Prim {
  return overs(top, meshes, (path) => (meshes.includes(path) ? { attributes: [extent] } : {}));
}

/** A prim called Asset that stands for `top`, with an over for each prim on the way to some paths. */
function overs(top: string, paths: string[], opinionsOf: (path: string) => Partial<Prim>, name = "Asset"): Prim {
  const below = paths.filter((path) => path.startsWith(`${top}/`));
  const children = [...groupBy(below, (path) => path.slice(top.length + 1).split("/")[0])].map(([child, own]) =>
    overs(`${top}/${child}`, own, opinionsOf, child),
  );
  return { name, specifier: "over", ...opinionsOf(top), children };
}
