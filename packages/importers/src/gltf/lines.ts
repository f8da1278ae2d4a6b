import { quote } from "@crowdfarm/common";
import { productOf, transformPoint, vec3At } from "@crowdfarm/geometry";
import { fileFault } from "../faults.ts";
import { chainLines, type Line, lineOf } from "../lines.ts";
import { floatsOf, type Gltf } from "./document.ts";
import type { Hierarchy } from "./nodes.ts";
import { instancesOf, namesOf } from "./parts.ts";
import { isLines, LINE_LOOP, LINES, vertexOrder } from "./primitive.ts";

export function readLines(gltf: Gltf, { shown, indexOf }: Hierarchy): Line[] {
  return [...shown].flatMap(([node, toWorld]) =>
    (node.getMesh()?.listPrimitives() ?? []).filter(isLines).flatMap((primitive) => {
      const names = namesOf(gltf, node, indexOf.get(node) ?? 0);
      const label = `mesh ${quote(names[0])}`;
      const accessor = primitive.getAttribute("POSITION");
      if (!accessor) return [];
      const positions = floatsOf(gltf, accessor, 3, `POSITION of ${label}`);
      const order = [...vertexOrder(gltf, primitive, accessor.getCount(), label)];
      if (order.length === 0) return [];
      const matrices = instancesOf(gltf, node, label)?.map((local) => productOf(toWorld, local)) ?? [toWorld];
      return matrices.flatMap((matrix) => {
        const pointAt = (vertex: number) => {
          const point = transformPoint(matrix, 0, vec3At(positions, 3 * vertex));
          if (point.every((value) => Number.isFinite(Math.fround(value)))) return point;
          throw fileFault(gltf.file, `${label} is too far away to compute with. Look for a stray scale or position.`);
        };
        const mode = primitive.getMode();
        if (mode !== LINES) return lineOf(names, (mode === LINE_LOOP ? [...order, order[0]] : order).map(pointAt));
        const edges = Array.from({ length: order.length >> 1 }, (_, i) => order.slice(2 * i, 2 * i + 2));
        return chainLines(names, edges, pointAt);
      });
    }),
  );
}
