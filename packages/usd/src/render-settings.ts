import type { Prim, Units } from "./layer.ts";
import { METRES_Y_UP, unitOps } from "./units.ts";
import { ordered } from "./xform.ts";

/** With no render product, so that a renderer writes where its command line says. */
export function renderScope(camera: string, resolution: [number, number], pixelAspect: number): Prim {
  const settings: Prim = {
    name: "Settings",
    type: "RenderSettings",
    attributes: [
      { name: "resolution", type: "int2", uniform: true, value: resolution },
      { name: "pixelAspectRatio", type: "float", uniform: true, value: pixelAspect },
    ],
    relationships: { camera },
  };
  return { name: "Render", type: "Scope", children: [settings] };
}

function distantLight(name: string, intensity: number, rotation: number[], { upAxis }: Units): Prim {
  const upright = unitOps(METRES_Y_UP, { ...METRES_Y_UP, upAxis });
  return {
    name,
    type: "DistantLight",
    attributes: [
      { name: "inputs:intensity", type: "float", value: intensity },
      // Makes the intensity independent of the light's angular size.
      { name: "inputs:normalize", type: "bool", value: true },
      ...ordered([...upright, { name: "xformOp:rotateXYZ", type: "float3", value: rotation }]),
    ],
  };
}

/** Enough to see the crowd by from any side. Lighting deactivates this one prim. */
export function defaultLights(units: Units): Prim {
  const children = [distantLight("Key", 1.5, [-50, 35, 0], units), distantLight("Fill", 0.5, [-30, -145, 0], units)];
  return { name: "Lights", type: "Scope", children };
}
