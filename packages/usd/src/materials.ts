import { posix } from "node:path";
import type { Material, Model, TextureMap } from "@crowdfarm/character";
import type { Attribute, Files, Prim, Value } from "./layer.ts";
import { uniqueIdentifiers } from "./names.ts";

/** The prim name of each material, which is also that of the mesh that wears it. */
export function materialNames({ materials }: Model): string[] {
  const names = materials.map(({ name }) => name);
  return uniqueIdentifiers(names, ["Skeleton", "Animation", "Looks"]);
}

/** Whether a material takes its colour from its vertices. A colour map comes first. */
export function usesVertexColors({ materials, lods }: Model, material: number): boolean {
  return !materials[material].maps.color && lods[0].some((mesh) => mesh.material === material && mesh.colors);
}

/**
 * The materials that show an agent's tint. UsdPreviewSurface cannot multiply two inputs, so these are the plain ones:
 * the nth reads its colour, already tinted, from the instancer's `tintedPrimvar(n)`.
 */
export function tintedMaterials(model: Model): Material[] {
  return model.materials.filter(({ tinted, maps }, i) => tinted && !maps.color && !usesVertexColors(model, i));
}

export function tintedPrimvar(index: number): string {
  return `tinted${index}`;
}

function textureFile({ textures }: Model, index: number): string {
  return `textures/${index}.${textures[index].format}`;
}

/** Beside the file that holds the model's materials. */
export function textureFiles(model: Model, beside: string): Files {
  return new Map(model.textures.map(({ bytes }, i) => [posix.join(beside, "..", textureFile(model, i)), bytes]));
}

/** The scope `Looks`, under `parentPath`. `tinted` lists the materials that an instancer will colour. */
export function looksPrim(model: Model, parentPath: string, tinted: Material[]): Prim {
  const children = materialNames(model).map((name, index): Prim => {
    const material = model.materials[index];
    const network = new Network(model, `${parentPath}/Looks/${name}`);
    const tint = tinted.includes(material) ? tintedPrimvar(tinted.indexOf(material)) : undefined;
    const surface = network.surface(material, usesVertexColors(model, index) ? "color" : tint);
    const attributes = [{ name: "outputs:surface", type: "token", connect: surface }];
    return { name, displayName: material.name, type: "Material", attributes, children: network.shaders };
  });
  return { name: "Looks", type: "Scope", children };
}

function input(name: string, type: string, value: Value): Attribute {
  return { name: `inputs:${name}`, type, value };
}

/** An input that takes an output where there is one, and else a value. */
function fed(name: string, type: string, connect: string | undefined, value: Value): Attribute {
  return connect ? { name: `inputs:${name}`, type, connect } : input(name, type, value);
}

/** The shaders of one UsdPreviewSurface material. Each method returns the path of an output. */
class Network {
  readonly shaders: Prim[] = [];
  readonly #model: Model;
  readonly #path: string;

  constructor(model: Model, path: string) {
    this.#model = model;
    this.#path = path;
  }

  surface(material: Material, colorPrimvar: string | undefined): string {
    const { color, opacity, alphaMode, roughness, metallic, emissive, maps } = material;
    const colorMap = (output: string) => this.#texture("Color", maps.color, output, "sRGB", [...color, opacity]);
    const finish = (output: string) =>
      this.#texture("Finish", maps.metallicRoughness, output, "raw", [1, roughness, metallic, 1]);
    const glow = this.#texture("Emissive", maps.emissive, "rgb", "sRGB", [...emissive, 1]);
    const normal = this.#texture("Normal", maps.normal, "rgb", "raw", [2, 2, 2, 1], [-1, -1, -1, 0]);
    const occlusion = this.#texture("Occlusion", maps.occlusion, "r", "raw", [1, 1, 1, 1]);
    const diffuse = colorPrimvar ? this.#primvar("Color", colorPrimvar, "float3", color) : colorMap("rgb");
    const inputs = [
      fed("diffuseColor", "color3f", diffuse, color),
      fed("roughness", "float", finish("g"), roughness),
      fed("metallic", "float", finish("b"), metallic),
      fed("emissiveColor", "color3f", glow, emissive),
      fed("normal", "normal3f", normal, [0, 0, 1]),
      fed("occlusion", "float", occlusion, 1),
    ];
    if (alphaMode !== "opaque") inputs.push(fed("opacity", "float", colorMap("a"), opacity));
    if (alphaMode === "mask") inputs.push(input("opacityThreshold", "float", material.alphaCutoff));
    return this.#output("Surface", "UsdPreviewSurface", inputs, "surface", "token");
  }

  #texture(name: string, map: TextureMap | undefined, output: string, space: string, scale: Value, bias?: Value) {
    if (!map) return undefined;
    const inputs = [
      input("file", "asset", `./${textureFile(this.#model, map.texture)}`),
      input("sourceColorSpace", "token", space),
      fed("st", "float2", this.#primvar("Coordinates", "st", "float2", [0, 0]), [0, 0]),
      input("wrapS", "token", map.wrapS),
      input("wrapT", "token", map.wrapT),
      input("scale", "float4", scale),
      input("bias", "float4", bias ?? [0, 0, 0, 0]),
    ];
    return this.#output(name, "UsdUVTexture", inputs, output, output === "rgb" ? "float3" : "float");
  }

  #primvar(name: string, primvar: string, type: string, fallback: Value): string {
    const inputs = [input("varname", "string", primvar), input("fallback", type, fallback)];
    return this.#output(name, `UsdPrimvarReader_${type}`, inputs, "result", type);
  }

  /** Adds the shader and the output, unless they are there already. */
  #output(name: string, id: string, inputs: Attribute[], output: string, type: string): string {
    let attributes = this.shaders.find((shader) => shader.name === name)?.attributes;
    if (!attributes) {
      attributes = [{ name: "info:id", type: "token", uniform: true, value: id }, ...inputs];
      this.shaders.push({ name, type: "Shader", attributes });
    }
    const outputName = `outputs:${output}`;
    if (!attributes.some((attribute) => attribute.name === outputName)) attributes.push({ name: outputName, type });
    return `${this.#path}/${name}.${outputName}`;
  }
}
