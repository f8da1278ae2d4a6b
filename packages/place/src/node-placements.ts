import { InputError, quote, type Warn } from "@crowdfarm/common";
import { cross, dot, makeTransform, normalize, quatFromAxes, vec3At } from "@crowdfarm/geometry";
import type { NodePlacement } from "@crowdfarm/importers";
import { checkCount, elementAt, type Placements, type Stock } from "./placements.ts";

/** How far a node's axes may differ in length, or lean, as a share. */
const EVEN = 0.01;

/** What modellers' tools add to the name of a copy: `tower.001`, `tower_12`, `tower (3)`. */
const COPY_NUMBER = /[._ -]?\(?\d{1,20}\)?$/;

/**
 * A node that is named for an element, or whose mesh is, places that element. In a file where none is, each node
 * without children draws one. Unless each has an id of its own, ids count the placements in the file's order.
 */
export function nodePlacements(nodes: NodePlacement[], file: string, stock: Stock, warn: Warn): Placements {
  const known = new Set(stock.elements.map(({ name }) => name));
  const elementOf = ({ name, mesh = "" }: NodePlacement) =>
    [name, mesh].flatMap((own) => [own, own.replace(COPY_NUMBER, "")]).find((own) => known.has(own));
  const named = nodes.filter(elementOf);
  const others = nodes.filter((node) => !node.hasChildren && !elementOf(node));
  if (named.length > 0 && others.length > 0)
    warn(
      `in ${quote(file)}, ${quote(others[0].name)}${others.length > 1 ? ` and ${others.length - 1} more nodes are` : " is"} named for no element of the layer, and left out`,
    );

  // A group and the mesh in it may both bear the element's name.
  const unique = new Map(named.map((node) => [`${elementOf(node)} ${node.matrix}`, node]));
  const chosen = named.length > 0 ? [...unique.values()] : others;
  checkCount(chosen.length, file);
  const haveIds = new Set(chosen.flatMap(({ id }) => id ?? [])).size === chosen.length;
  const list = chosen.map((node, index) => {
    const id = haveIds ? (node.id ?? index) : index;
    return { id, element: elementAt(stock, id, elementOf(node)), transform: rootTransform(node, file) };
  });
  return { list, attributes: [] };
}

function rootTransform({ name, matrix }: NodePlacement, file: string): number[] {
  const axes = [0, 3, 6].map((at) => vec3At(matrix, at));
  const lengths = axes.map((axis) => Math.hypot(...axis));
  const [x, y, z] = axes.map(normalize);
  const [, scale] = lengths;
  const isEven = scale > 0 && lengths.every((length) => Math.abs(length / scale - 1) <= EVEN);
  if (!isEven || !(dot(cross(x, y), z) >= 1 - EVEN ** 2)) {
    const cause = isEven
      ? "is mirrored or sheared"
      : `is scaled by ${lengths.map((length) => Number(length.toPrecision(4))).join(", ")}`;
    throw new InputError(
      `${quote(file)}: the node ${quote(name)} ${cause}, which agents cannot be. Give it one scale above 0, and make another element for the other shape`,
    );
  }
  const forwards = normalize(cross(x, y));
  return makeTransform(vec3At(matrix, 9), quatFromAxes(cross(y, forwards), y, forwards), [scale, scale, scale]);
}
