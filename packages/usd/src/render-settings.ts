import type { Prim } from "./layer.ts";
import { CAMERA_PATH } from "./paths.ts";

/** With no render product, so that a renderer writes where its command line says. */
export function renderScope(resolution: [number, number], pixelAspect: number): Prim {
  const settings: Prim = {
    name: "Settings",
    type: "RenderSettings",
    attributes: [
      { name: "resolution", type: "int2", uniform: true, value: resolution },
      { name: "pixelAspectRatio", type: "float", uniform: true, value: pixelAspect },
    ],
    relationships: { camera: CAMERA_PATH },
  };
  return { name: "Render", type: "Scope", children: [settings] };
}

function distantLight(name: string, intensity: number, rotation: number[]): Prim {
  return {
    name,
    type: "DistantLight",
    attributes: [
      { name: "inputs:intensity", type: "float", value: intensity },
      // Makes the intensity independent of the light's angular size.
      { name: "inputs:normalize", type: "bool", value: true },
      { name: "xformOp:rotateXYZ", type: "float3", value: rotation },
      { name: "xformOpOrder", type: "token[]", uniform: true, value: ["xformOp:rotateXYZ"] },
    ],
  };
}

/** Enough to see the crowd by from any side. Lighting deactivates this one prim. */
export const DEFAULT_LIGHTS: Prim = {
  name: "Lights",
  type: "Scope",
  children: [distantLight("Key", 1.5, [-50, 35, 0]), distantLight("Fill", 0.5, [-30, -145, 0])],
};
