import { triangleCount } from "@crowdfarm/character";
import { NodeIO } from "@gltf-transform/core";
import { EXTMeshoptCompression } from "@gltf-transform/extensions";
import { MeshoptEncoder } from "meshoptimizer/encoder";
import { describe, expect, it } from "vitest";
import { extent, hausdorff, modelPoints, signedVolume, worstError } from "../../../tests/support/three-judge.ts";
import { importCharacter, probeAsset } from "./index.ts";
import { asset, fault, noWarning } from "./testing/files.ts";
import { bender, GltfBuilder, turn } from "./testing/gltf-builder.ts";

const ZERO = [0, 0, 0, 0];

/** Each changes a bender, or makes one of its own. */
const TRAPS = {
  "nothing odd": () => bender(),
  "an armature scaled by 0.01 and turned": () =>
    bender({
      armature: { scale: [0.01, 0.01, 0.01], rotation: turn([1, 0, 0], 90) },
      knee: { translation: [0, 0, -100] },
    }),
  "an armature scaled unevenly": () =>
    bender({ armature: { scale: [1, 2, 3] }, hip: { rotation: turn([1, 1, 0], 30) } }),
  "a mirrored armature": () => bender({ armature: { scale: [-2, 2, 2] } }),
  "repeated and missing joint names": () =>
    bender({ armature: { name: "a" }, hip: { name: "a" }, knee: { name: undefined } }),
  "byte weights": () =>
    bender({
      attributes: (gltf) => ({
        WEIGHTS_0: gltf.accessor(Uint8Array.of(255, 0, 0, 0, 200, 55, 0, 0, 0, 255, 0, 0, 90, 165, 0, 0), 4, true),
      }),
    }),
  "weights that do not sum to 1": () =>
    bender({
      attributes: (gltf) => ({ WEIGHTS_0: gltf.accessor([3, 0, 0, 0, 0.1, 0.2, 0, 0, 0, 9, 0, 0, 1, 1, 0, 0], 4) }),
    }),
  "quantised positions": () => {
    const positions = Int16Array.of(0, 0, 0, 9000, 500, 0, 0, 32767, 0, -32768, 9000, 9000);
    const rig = bender({ attributes: (gltf) => ({ POSITION: gltf.accessor(positions, 3, true) }) });
    rig.gltf.use("KHR_mesh_quantization");
    return rig;
  },
  "children listed before their parents": () => {
    const gltf = new GltfBuilder();
    const knee = gltf.node({ translation: [0, 1, 0] });
    const hip = gltf.node({ children: [knee], translation: [0.2, 0, 0] });
    gltf.node({ mesh: gltf.skinnedMesh(), skin: gltf.skin([knee, hip]) });
    gltf.animation("", [hip, "rotation", [0, 1], [turn([1, 0, 0], 0), turn([1, 0, 0], 90)]]);
    return { gltf };
  },
  "a second skin bound in another pose": ({ gltf, hip, knee }) => {
    gltf.json.nodes[knee].rotation = turn([0, 0, 1], 40);
    gltf.node({ mesh: gltf.skinnedMesh(), skin: gltf.skin([hip, knee]) });
  },
  "a transform on the skinned mesh's node, which must be ignored": ({ gltf, body }) => {
    gltf.json.nodes[body].translation = [5, 0, 0];
  },
  "rigid parts on a joint and on nothing": ({ gltf, knee }) => {
    const slot = gltf.node({ translation: [0.3, 0, 0], rotation: turn([1, 2, 3], 50), scale: [0.5, 1, 2] }, knee);
    gltf.node({ mesh: gltf.mesh(), rotation: turn([0, 1, 0], 45), scale: [-0.3, 0.3, 0.3] }, slot);
    gltf.node({ mesh: gltf.mesh(), translation: [2, 0, 0] });
  },
  "animated scale, and an animated armature": ({ gltf, armature, hip }) => {
    gltf.animation(
      "grow",
      [
        hip,
        "scale",
        [0, 1],
        [
          [1, 1, 1],
          [1, 2, 0.5],
        ],
      ],
      [
        armature,
        "translation",
        [0, 1],
        [
          [0, 0, 0],
          [0, 3, 0],
        ],
      ],
    );
  },
  "STEP keys beside LINEAR ones": ({ gltf, hip, knee }) => {
    gltf.animation(
      "snap",
      [knee, "rotation", [0, 0.3, 0.6], [turn([1, 0, 0], 0), turn([1, 0, 0], 80), turn([0, 0, 1], 80)], "STEP"],
      [
        hip,
        "translation",
        [0, 1],
        [
          [0, 0, 0],
          [0, 1, 0],
        ],
      ],
    );
  },
  "CUBICSPLINE keys with tangents": ({ gltf, hip, knee }) => {
    gltf.animation(
      "curve",
      [
        knee,
        "rotation",
        [0, 2],
        [ZERO, turn([1, 0, 0], 0), [0, 1, 0, 0], [0, 0, 1, 0], turn([1, 0, 0], 120), ZERO],
        "CUBICSPLINE",
      ],
      [
        hip,
        "translation",
        [0, 2],
        [
          [0, 0, 0],
          [0, 0, 0],
          [2, 0, 0],
          [2, 0, 0],
          [0, 1, 0],
          [0, 0, 0],
        ],
        "CUBICSPLINE",
      ],
    );
  },
  "a pose of no length": ({ gltf, knee }) => {
    gltf.animation("pose", [knee, "rotation", [0], [turn([1, 0, 0], 33)]]);
  },
  "animated morph targets under a moving joint": ({ gltf, body, knee }) => {
    gltf.json.meshes[0].weights = [0.25, 0];
    const targets = [
      [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0],
      [0, 0, 1, 0, 0, 0, 0, 0, 0, 0.5, 0, 0],
    ];
    gltf.json.meshes[0].primitives[0].targets = targets.map((offsets) => ({ POSITION: gltf.accessor(offsets, 3) }));
    const bends = [turn([1, 0, 0], 0), turn([1, 0, 0], 50)];
    gltf.animation(
      "smile",
      [body, "weights", [0, 0.4, 1], [[0], [1], [1], [-0.5], [0.3], [0]]],
      [knee, "rotation", [0, 1], bends],
    );
  },
  "a morph target with a default weight": ({ gltf }) => {
    gltf.json.meshes[0].weights = [0.5];
    gltf.json.meshes[0].primitives[0].targets = [{ POSITION: gltf.accessor([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0], 3) }];
  },
};

async function withWarnings(files, options = {}) {
  const warnings = [];
  return { model: await importCharacter(files, options, (line) => warnings.push(line)), warnings };
}

describe("against three.js", () => {
  const parts = Array.from({ length: 12 }, (_, i) => (i + 0.37) / 12);

  it.for(Object.keys(TRAPS))("imports a character with %s", async (trap) => {
    const rig = bender();
    const files = (TRAPS[trap](rig) ?? rig).gltf.files();
    const model = await importCharacter(files, { height: 1.8 }, noWarning);
    expect(await worstError(model, files, { height: 1.8, parts })).toBeLessThan(0.0003);
    expect(model.lods.length).toBeGreaterThanOrEqual(3);
    expect(model.skeleton.parents.every((parent, joint) => parent < joint)).toBe(true);
  });

  it("decodes meshopt compression", async () => {
    const plain = bender().gltf.files();
    await MeshoptEncoder.ready;
    const io = new NodeIO().registerExtensions([EXTMeshoptCompression]);
    io.registerDependencies({ "meshopt.encoder": MeshoptEncoder });
    const json = JSON.parse(plain.files.get("test.gltf"));
    const document = await io.readJSON({ json, resources: { "test.bin": plain.files.get("test.bin") } });
    document.createExtension(EXTMeshoptCompression).setRequired(true);
    const model = await importCharacter(
      asset({ "packed.glb": await io.writeBinary(document) }),
      { height: 1.8 },
      noWarning,
    );
    expect(await worstError(model, plain, { height: 1.8 })).toBeLessThan(0.0003);
  });
});

describe("the skeleton", () => {
  it("has unit scales, and only the joints that matter", async () => {
    const { gltf, armature, knee } = bender({ armature: { scale: [0.01, 0.01, 0.01] }, knee: { scale: [1, 2, 3] } });
    gltf.json.skins[0].joints.push(gltf.node({ name: "IK target" }, armature));
    gltf.json.skins[0].inverseBindMatrices = undefined;
    gltf.node({ name: "Sword", mesh: gltf.mesh() }, gltf.node({ name: "slot" }, knee));
    const { skeleton, clips } = await importCharacter(gltf.files(), { height: 1.8 }, noWarning);
    expect(skeleton.joints).toEqual(["hip", "knee"]);
    expect(new Set([...skeleton.restPose, ...clips[0].poses].filter((_, i) => i % 10 >= 7))).toEqual(new Set([1]));
  });

  it("keeps more than four influences", async () => {
    const gltf = new GltfBuilder();
    const joints = Array.from({ length: 8 }, () => gltf.node({}));
    const repeated = (values) => Array(4).fill(values).flat();
    const mesh = gltf.mesh({
      JOINTS_0: gltf.accessor(Uint8Array.from(repeated([0, 1, 2, 3])), 4),
      JOINTS_1: gltf.accessor(Uint8Array.from(repeated([4, 5, 6, 7])), 4),
      WEIGHTS_0: gltf.accessor(repeated([0.2, 0.2, 0.2, 0.2]), 4),
      WEIGHTS_1: gltf.accessor(repeated([0.15, 0.05, 0, 0]), 4),
    });
    gltf.node({ mesh, skin: gltf.skin(joints) });
    gltf.animation("lift", [5, "translation", [0], [[0, 10, 0]]]);
    const model = await importCharacter(gltf.files(), {}, noWarning);
    expect(model.lods[0][0].influences).toBe(6);
    expect(extent(modelPoints(model, model.clips[0]), 1)[0]).toBeCloseTo(0.5, 5);
  });
});

describe("clips", () => {
  it("have unique names, which are the summary's, and start at their first key", async () => {
    const { gltf, knee } = bender();
    for (const name of ["bend", "", "bend_2"]) gltf.animation(name, [knee, "scale", [0], [[1, 1, 1]]]);
    const { clips } = await importCharacter(gltf.files(), {}, noWarning);
    const summary = await probeAsset(gltf.files());
    expect(clips.map((clip) => clip.name)).toEqual(["bend", "bend_3", "clip2", "bend_2"]);
    expect(summary.clips.map((clip) => clip.name)).toEqual(clips.map((clip) => clip.name));
    expect(summary.clips[0]).toEqual({ name: "bend", start: 0.5, duration: 1.5, speed: 0, movesMeshes: true });
    expect([...clips[0].times].map((time) => time.toFixed(3))).toEqual(["0.000", "0.200", "0.500", "0.800", "1.500"]);
  });

  it("double a time only where a value steps", async () => {
    const { gltf, hip } = bender();
    gltf.animation("snap", [
      hip,
      "translation",
      [0, 1, 2],
      [
        [0, 0, 0],
        [0, 0, 0],
        [0, 1, 0],
      ],
      "STEP",
    ]);
    expect([...(await importCharacter(gltf.files(), {}, noWarning)).clips[1].times]).toEqual([0, 1, 2, 2]);
  });

  it("play in place when they loop and travel, and ask for a rotation when they travel the wrong way", async () => {
    const { gltf, hip } = bender();
    gltf.animation("glide", [
      hip,
      "translation",
      [0, 2],
      [
        [0, 0.1, 0],
        [0, 0.1, -3],
      ],
    ]);
    expect((await withWarnings(gltf.files())).warnings).toEqual([expect.stringMatching(/none towards \+Z/)]);
    const model = await importCharacter(gltf.files(), { rotation: [0, 180, 0], height: 4 }, noWarning);
    expect(model.clips[1].gait.speed).toBeCloseTo(3, 4);
    expect(hausdorff(modelPoints(model, model.clips[1], 1.3), modelPoints(model))).toBeLessThan(1e-5);
  });
});

describe("options", () => {
  function armed() {
    const { gltf, knee } = bender();
    const material = gltf.add("materials", { name: "steel" });
    gltf.node({ name: "Long Sword", mesh: gltf.mesh({}, { material }, "Cube.001"), scale: [1, 5, 1] }, knee);
    return gltf.files();
  }

  it("hides by node or mesh name, drops what is then unused, and scales what is left", async () => {
    for (const pattern of ["*Sword", "Cube.001"]) {
      const model = await importCharacter(armed(), { hide: [pattern], height: 1 }, noWarning);
      expect(model.materials.map((material) => material.name)).toEqual(["default"]);
      expect(extent(modelPoints(model), 0)[1]).toBeCloseTo(0.25, 5);
    }
  });

  it("turns about X, then Y, before it scales", async () => {
    const model = await importCharacter(bender().gltf.files(), { rotation: [-90, 90, 0], height: 1.5 }, noWarning);
    expect(hausdorff(modelPoints(model), [0, 0, 0, -0.5, 0, -1, -4, 0, 0, -2, 1.5, 0])).toBeLessThan(1e-5);
  });

  it("tints every material, or those named", async () => {
    const tints = async (options) =>
      (await importCharacter(armed(), options, noWarning)).materials.map((m) => [m.name, m.tinted]);
    expect(Object.fromEntries(await tints({}))).toEqual({ steel: true, default: true });
    expect(Object.fromEntries(await tints({ tintMaterials: ["st*"] }))).toEqual({ steel: true, default: false });
  });

  it("warns of a pattern that matches nothing, and refuses to hide everything", async () => {
    expect((await withWarnings(armed(), { hide: ["Bdy"] })).warnings).toEqual([
      expect.stringMatching(/Did you mean "Body"/),
    ]);
    await expect(importCharacter(armed(), { hide: ["*"] }, noWarning)).rejects.toMatchObject(fault(/hides every mesh/));
  });

  it("takes an OBJ as a rigid character", async () => {
    const files = asset({ "card.obj": "v 0 0 0\nv 1 0 0\nv 0 180 0\nf 1 2 3" });
    const { model, warnings } = await withWarnings(files);
    expect(model.lods.map(triangleCount)).toEqual([1, 1, 1, 1]);
    expect(model.skeleton.joints).toHaveLength(1);
    expect(warnings).toEqual([expect.stringMatching(/180 m tall/)]);
  });
});

describe("an artist's levels of detail", () => {
  /** Its nodes are in another order, and it has no clips. */
  function coarse(kneeName) {
    const gltf = new GltfBuilder();
    const knee = gltf.node({ name: kneeName, translation: [0, 1, 0] });
    const hip = gltf.node({ name: "hip", translation: [0, 0.1, 0], children: [knee] });
    gltf.node({ mesh: gltf.skinnedMesh(), skin: gltf.skin([hip, knee]) });
    return gltf.files("coarse.gltf");
  }

  it("follow the main file's joints by name, and are made up to four", async () => {
    const model = await importCharacter(bender().gltf.files(), { lods: [coarse("knee")], height: 1 }, noWarning);
    expect(model.lods).toHaveLength(4);
    expect(model.materials).toHaveLength(1);
    expect(model.lods[1][0]).not.toBe(model.lods[0][0]);
    expect(hausdorff(...[0, 1].map((lod) => modelPoints(model, model.clips[0], 1, lod)))).toBeLessThan(1e-5);
    expect(signedVolume(model.lods[1][0])).toBeGreaterThan(0);
  });

  it("name the joints that do not match", async () => {
    await expect(importCharacter(bender().gltf.files(), { lods: [coarse("shin")] }, noWarning)).rejects.toMatchObject(
      fault(/"coarse.gltf": it has joints that "test.gltf" lacks: "shin"/),
    );
  });
});
