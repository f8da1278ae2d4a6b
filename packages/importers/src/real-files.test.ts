import { existsSync, readdirSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { triangleCount } from "@crowdfarm/character";
import { expect, it } from "vitest";
import { describeWith, shared } from "../../../tests/support/needs.ts";
import { extent, hausdorff, loadInThree, modelPoints, worstError } from "../../../tests/support/three-judge.ts";
import { importCharacter, importSetPiece, probeAsset } from "./index.ts";
import { noWarning, sharedAsset } from "./testing/files.ts";

const KNIGHT = "characters/Knight.glb";
const MANNEQUIN = "characters/quaternius/AnimationLibrary_Godot_Standard.gltf";
const UNSKINNED = "gltf-cases/InterpolationTest.glb";
/** three decodes Draco only in a browser. */
const TWINS = { "characters/draco/CesiumMan.gltf": "characters/CesiumMan.glb" };

const skinnedFiles = ["characters", "gltf-cases"]
  .filter((folder) => existsSync(shared(`assets/${folder}`)))
  .flatMap((folder) => readdirSync(shared(`assets/${folder}`), { recursive: true }).map((file) => `${folder}/${file}`))
  .filter((file) => /\.gl(tf|b)$/.test(file) && file !== UNSKINNED);

const imported = new Map();
function character(file) {
  if (!imported.has(file))
    imported.set(
      file,
      sharedAsset(file).then((files) => importCharacter(files, { height: 1.8 }, () => {})),
    );
  return imported.get(file);
}

describeWith(["files"], "files made by other people", () => {
  it("finds the skinned files", () => expect(skinnedFiles.length).toBeGreaterThanOrEqual(24));

  it.for(skinnedFiles)("%s agrees with three.js to 1 mm at 1.8 m", async (file, { annotate }) => {
    const model = await character(file);
    const judged = await sharedAsset(TWINS[file] ?? file);
    const error = await worstError(model, judged, { height: 1.8, travelling: ["Sword_Attack_RM"] });
    await annotate(`${(error * 1000).toFixed(4)} mm`);
    expect(error).toBeLessThan(0.001);
    expect(model.lods).toHaveLength(4);
  });

  it("plays STEP, LINEAR and CUBICSPLINE keys together as three.js does", async () => {
    const files = await sharedAsset(UNSKINNED);
    const model = await importSetPiece(files, {}, noWarning);
    const three = await loadInThree(files);
    expect(model.clips).toHaveLength(1);
    for (let time = 0.013; time < 2.2; time += 0.071) {
      expect(hausdorff(modelPoints(model, model.clips[0], time), three.points(three.animations, time))).toBeLessThan(
        0.001,
      );
    }
  });

  it("summarises the Knight", async () => {
    const summary = await probeAsset(await sharedAsset(KNIGHT));
    expect(summary.joints).toHaveLength(41);
    expect(summary.meshes.reduce((sum, mesh) => sum + mesh.triangles, 0)).toBe(6952);
    expect(summary.meshes.map((mesh) => mesh.names)).toContainEqual(["2H_Sword", "Cube.12993"]);
    const namesAndLengths = ({ clips }) => clips.map(({ name, duration }) => [name, duration]);
    expect(namesAndLengths(summary)).toEqual(namesAndLengths(await character(KNIGHT)));
  });

  it("guesses that the Fox is in centimetres", async () => {
    expect((await probeAsset(await sharedAsset("characters/Fox.glb"))).units).toBe("centimetres");
  });

  it.for([
    [KNIGHT, ["Running_A", "Running_B", "Walking_A", "Walking_B", "Walking_C"]],
    [
      MANNEQUIN,
      [
        "Crouch_Fwd_Loop",
        "Jog_Fwd_Loop",
        "Push_Loop",
        "Sprint_Loop",
        "Sword_Attack_RM",
        "Walk_Formal_Loop",
        "Walk_Loop",
      ],
    ],
    ["characters/Fox.glb", ["Walk", "Run"]],
    ["characters/CesiumMan.glb", ["clip0"]],
  ])("finds the clips of %s that go forwards, and no others", async ([file, names]) => {
    const going = (await character(file)).clips.filter((clip) => clip.gait);
    expect(going.map((clip) => clip.name)).toEqual(names);
    for (const { gait, duration } of going) expect(gait.period).toBe(duration);
  });

  it("measures the speed at which three.js moves the mannequin's planted toe", async () => {
    const three = await loadInThree(await sharedAsset(MANNEQUIN));
    const { gait } = (await character(MANNEQUIN)).clips.find((clip) => clip.name === "Walk_Loop");
    const walk = three.animations.filter((animation) => animation.name === "Walk_Loop");
    const [before, after] = [-0.1, 0.1].map((offset) => three.points(walk, gait.plant + offset));
    const planted = [...before.keys()].filter((at) => at % 3 === 0 && Math.max(before[at + 1], after[at + 1]) < 0.005);
    expect(planted.length).toBeGreaterThan(2);
    for (const at of planted) {
      expect(before[at]).toBeGreaterThan(0);
      expect((((before[at + 2] - after[at + 2]) / 0.2) * (1.8 / 1.829)) / gait.speed).toBeCloseTo(1, 1);
    }
  });

  it.for([KNIGHT, MANNEQUIN, "characters/CesiumMan.glb"])("keeps the outline of %s at every level", async (file) => {
    const model = await character(file);
    const [full, ...coarser] = model.lods.map(triangleCount);
    [0.36, 0.16, 0.06].forEach((share, i) => {
      expect(coarser[i]).toBeLessThan(full * share);
      for (const axis of [0, 1, 2]) {
        const [fine, coarse] = [0, i + 1].map((lod) => extent(modelPoints(model, undefined, 0, lod), axis));
        for (const end of [0, 1]) expect(Math.abs(fine[end] - coarse[end])).toBeLessThan([0.03, 0.08, 0.15][i]);
      }
    });
  });

  it("gives the same bytes twice", async () => {
    const file = "characters/draco/CesiumMan.gltf";
    const again = await importCharacter(await sharedAsset(file), { height: 1.8 }, noWarning);
    expect(isDeepStrictEqual(again, await character(file))).toBe(true);
  });

  it("reads a textured OBJ", async () => {
    const files = await sharedAsset("set/building_A.obj");
    const model = await importSetPiece(files, {}, noWarning);
    expect(model.materials).toMatchObject([{ alphaMode: "opaque", maps: { color: { texture: 0 } } }]);
    expect(Buffer.compare(model.textures[0].bytes, files.files.get("citybits_texture.png"))).toBe(0);
    const [low, high] = extent(modelPoints(model), 1);
    expect(high - low).toBeCloseTo(1.65, 2);
  });
});
