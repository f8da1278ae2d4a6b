import { lerpVec3, normalizeQuat, subtract } from "@crowdfarm/geometry";
import type { Jolt } from "./jolt.ts";
import type { Part } from "./ragdoll.ts";
import type { World } from "./world.ts";

export function volumeOf({ capsules }: Part): number {
  return capsules.reduce(
    (sum, { from, to, radius }) => sum + Math.PI * radius ** 2 * (Math.hypot(...subtract(to, from)) + (4 / 3) * radius),
    0,
  );
}

export function shapeOf({ jolt, vector, rotation }: World, { capsules }: Part, size: number): Jolt.Shape {
  const compound = new jolt.StaticCompoundShapeSettings();
  for (const { from, to, radius } of capsules) {
    const [x, y, z] = subtract(to, from).map((metres) => metres * (to[1] < from[1] ? -1 : 1));
    const length = Math.hypot(x, y, z);
    // The shortest turn from +Y, along which Jolt's capsules lie.
    const lying = [z, 0, -x, length + y];
    normalizeQuat(lying, 0);
    const middle = lerpVec3(from, to, 0.5);
    vector.Set(size * middle[0], size * middle[1], size * middle[2]);
    rotation.Set(lying[0], lying[1], lying[2], lying[3]);
    compound.AddShapeShapeSettings(
      vector,
      rotation,
      new jolt.CapsuleShapeSettings((size * length) / 2, size * radius),
      0,
    );
  }
  return shapeFrom({ jolt }, compound);
}

/** Frees the settings. The shape has one reference, for `World.add` to take over. */
export function shapeFrom({ jolt }: Pick<World, "jolt">, settings: Jolt.ShapeSettings): Jolt.Shape {
  const result = settings.Create();
  if (result.HasError()) throw new Error(`Jolt cannot make a shape: ${result.GetError().c_str()}`);
  const shape = result.Get();
  shape.AddRef();
  result.Clear();
  jolt.destroy(settings);
  return shape;
}
