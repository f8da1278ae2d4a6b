import { LIMITS, quote, theLimit } from "@crowdfarm/common";
import { type Vec3, vec3At } from "@crowdfarm/geometry";
import { lineFault } from "../faults.ts";
import { nameIn, numbersIn, type Statement } from "../statements.ts";

export interface BvhJoint {
  name: string;
  parent: number;
  offset: Vec3;
  /** In the order of their numbers in a frame. Each joint has its own. */
  channels: { kind: "position" | "rotation" | "scale"; axis: number }[];
}

/** Reads up to and including the line that says MOTION. */
export function readHierarchy(file: string, next: (wanted: string) => Statement): BvhJoint[] {
  // A title may stand above it.
  while (!/^hierarchy$/i.test(next("HIERARCHY, with which a BVH file starts").words[0]));
  const joints: BvhJoint[] = [];
  /** The joints whose braces are open. An End Site has braces and an offset too, but is no joint. */
  const open: BvhJoint[] = [];
  const indices = new Map<BvhJoint | undefined, number>();
  let named: BvhJoint | undefined;

  for (;;) {
    const statement = next(open.length > 0 ? "a closing brace" : "MOTION");
    const { line, words, text } = statement;
    const fault = (cause: string) => lineFault(file, line, cause);
    const keyword = words[0].toUpperCase();
    const inside = open.at(-1);
    if (named && keyword !== "{") throw fault(`${quote(named.name)} needs an opening brace here.`);

    if (keyword === "ROOT" || keyword === "JOINT" || keyword === "END") {
      if ((keyword === "ROOT") === Boolean(inside))
        throw fault(`${words[0]} cannot stand here. Look for a stray brace above.`);
      if (inside && !indices.has(inside)) throw fault("an End Site holds no joints. Look for a missing brace above.");
      const name = nameIn(statement).replace(/\{$/, "").trim() || `joint${joints.length}`;
      named = { name, parent: indices.get(inside) ?? -1, offset: [0, 0, 0], channels: [] };
      if (keyword !== "END") indices.set(named, joints.push(named) - 1);
      if (joints.length > LIMITS.joints) throw fault(`the skeleton is over ${theLimit("joints", "joints")}.`);
    } else if (keyword === "MOTION") {
      if (inside) throw fault(`${quote(inside.name)} has no closing brace.`);
      if (joints.length === 0) throw fault("there is no ROOT above this line.");
      return joints;
    } else if (keyword === "}" && inside) {
      open.pop();
    } else if (keyword === "OFFSET" && inside) {
      inside.offset = vec3At(numbersIn(file, line, words.slice(1), 3), 0);
    } else if (keyword === "CHANNELS" && inside && indices.has(inside)) {
      inside.channels = channelsIn(file, statement);
    } else if (!named) {
      throw fault(`${quote(words[0].slice(0, 40))} cannot stand here.`);
    }

    if (named && text.endsWith("{")) {
      if (open.push(named) > LIMITS.nodeDepth) throw fault(`the skeleton is over ${theLimit("nodeDepth", "levels")}.`);
      named = undefined;
    }
  }
}

const KINDS = ["position", "rotation", "scale"] as const;

function channelsIn(file: string, { line, words: [, count, ...names] }: Statement): BvhJoint["channels"] {
  if (Number(count) !== names.length)
    throw lineFault(file, line, `it declares ${count ?? "no"} channels and names ${names.length}.`);
  return names.map((name) => {
    const axis = "xyz".indexOf(name[0].toLowerCase());
    const kind = KINDS.find((known) => known === name.slice(1).toLowerCase());
    if (axis >= 0 && kind) return { kind, axis };
    throw lineFault(file, line, `${quote(name.slice(0, 40))} is not a channel. Use Xposition to Zrotation.`);
  });
}
