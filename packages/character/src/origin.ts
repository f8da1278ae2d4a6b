/** Where a character's parts are in the USD file that it was read from. Paths are whole, and safe to write. */
export interface Origin {
  /** The root prim that holds it. */
  top: string;
  isDefaultPrim: boolean;
  /** By the model's name for each. `uvs` names the primvar that its textures read. */
  materials: { name: string; path: string; uvs?: string }[];
  /** Absent where the file's own meshes cannot take the model's poses. */
  body?: OriginBody;
}

export interface OriginBody {
  skeleton: string;
  /** The SkelRoots above its skeleton and meshes. */
  roots: string[];
  meshes: string[];
  hidden: string[];
  /** From the file's bind space to that of each of the model's first joints, which are the file's: `AFFINE` floats a joint. */
  inverseBinds: Float64Array;
}
