import { Euler, MathUtils, Quaternion, Vector3 } from "three";
import { describe, expect, it } from "vitest";
import { loadInThree } from "../../../tests/support/three-judge.ts";
import { importCamera, probeAsset } from "./index.ts";
import { asset, fault } from "./testing/files.ts";
import { GltfBuilder, turn } from "./testing/gltf-builder.ts";

const angleBetween = (orientation, quaternion) => new Quaternion(...orientation).angleTo(quaternion);

describe("a glTF camera", () => {
  function crane() {
    const gltf = new GltfBuilder();
    const perspective = { yfov: 0.5, znear: 0.1, zfar: 900, aspectRatio: 2.39 };
    const base = gltf.node({ scale: [0.01, 0.01, 0.01], rotation: turn([0, 1, 0], 20) });
    const arm = gltf.node({ translation: [0, 300, 0] }, base);
    const camera = gltf.add("cameras", { name: "lens", type: "perspective", perspective });
    const head = gltf.node({ name: "shotCam", camera, translation: [0, 0, 500] }, arm);
    const orthographic = { xmag: 1, ymag: 1, znear: 0, zfar: 9 };
    gltf.node({ name: "top", camera: gltf.add("cameras", { type: "orthographic", orthographic }) });
    gltf.animation("swing", [arm, "rotation", [2, 4], [turn([0, 1, 0], 0), turn([1, 2, 0], 100)]]);
    gltf.animation("tilt", [head, "rotation", [1, 3], [turn([1, 0, 0], 0), turn([1, 0, 1], -40)]]);
    return gltf;
  }

  it("moves as in three.js, under animated and scaled parents, and holds outside its keys", async () => {
    const files = crane().files();
    const camera = await importCamera(files, { fps: 24 });
    const three = await loadInThree(files);
    const judge = three.cameras.find((each) => each.isPerspectiveCamera);
    expect(camera).toMatchObject({ aspectRatio: 2.39, near: 0.1, far: 900 });
    for (const frame of [-12, 0, 7.25, 40, 71.5, 500]) {
      three.pose(three.animations, 1 + frame / 24);
      const { position, orientation, verticalFov } = camera.at(frame);
      expect(judge.getWorldPosition(new Vector3()).distanceTo(new Vector3(...position))).toBeLessThan(1e-5);
      expect(angleBetween(orientation, judge.getWorldQuaternion(new Quaternion()).normalize())).toBeLessThan(1e-5);
      expect(verticalFov).toBeCloseTo(judge.fov, 5);
    }
  });

  it("is listed with its keys, and picked by its node's name", async () => {
    const files = crane().files();
    expect((await probeAsset(files)).cameras).toEqual([{ name: "shotCam", keyed: [1, 4] }, { name: "top" }]);
    expect((await importCamera(files, { name: "shotCam", fps: 24 })).far).toBe(900);
    await expect(importCamera(files, { name: "shotcam", fps: 24 })).rejects.toMatchObject(fault(/mean "shotCam"/));
    await expect(importCamera(files, { name: "top", fps: 24 })).rejects.toMatchObject(fault(/"top" is orthographic/));
  });

  it("zooms by KHR_animation_pointer", async () => {
    const gltf = crane().use("KHR_animation_pointer");
    gltf.animation("zoom", ["/cameras/0/perspective/yfov", "pointer", [1, 2], [[0.5], [1]]]);
    expect((await importCamera(gltf.files(), { fps: 10 })).at(5).verticalFov).toBeCloseTo(MathUtils.radToDeg(0.75), 5);
  });
});

describe("a .chan camera", () => {
  const read = (text, options = {}) => importCamera(asset({ "cam.chan": text }), { fps: 24, ...options });
  // three names an order by its matrices from left to right, which is the last rotation first.
  const euler = (degrees, order) =>
    new Quaternion().setFromEuler(new Euler(...degrees.map(MathUtils.degToRad), [...order].reverse().join("")));

  it.for([undefined, "XYZ", "YZX"])("rotates in the order %s", async (rotationOrder) => {
    const { orientation } = (await read("1 0 0 0 20 50 -70", { rotationOrder })).at(0);
    expect(angleBetween(orientation, euler([20, 50, -70], rotationOrder ?? "ZXY"))).toBeLessThan(1e-6);
  });

  it("skips comments, interpolates gaps and holds outside its keys", async () => {
    const text = "# from Nuke\r\n1001\t0 1 0  0 0 0 30\r\n\r\n1005 8 1 0 0 240 0 50 # end\r\n";
    const camera = await read(text);
    expect(camera.at(1)).toMatchObject({ position: [2, 1, 0], verticalFov: 35 });
    expect(angleBetween(camera.at(1).orientation, euler([0, 60, 0], "ZXY"))).toBeLessThan(1e-6);
    expect([camera.at(-3).position[0], camera.at(9).position[0]]).toEqual([0, 8]);
    expect(await probeAsset(asset({ "cam.chan": text }))).toMatchObject({ frames: [1001, 1005], hasFieldOfView: true });
  });

  it.for([
    ["decimal commas", "1001 0,5 1,250 -2 10 20 30 40"],
    ["semicolons", "sep=;\n1001;0,5;1,250;-2;10;20;30;40;\n;;;;;;;"],
    ["commas", "1001,0.5,1.250,-2,10,20,30,40"],
    ["commas and spaces", "1001, 0.5, 1.250, -2, 10, 20, 30, 40"],
    ["a title and a header", "Shot 0010, take 3\rFrame TX TY TZ RX RY RZ VFOV\r1001 0.5 1.25 -2 10 20 30 40"],
    ["its columns in another order", "fov;rz;ry;rx;P.z;P.y;P.x;Frame\n40;30;20;10;-2;1,25;0,5;1001"],
  ])("is the same with %s", async ([, text]) => {
    const { position, orientation, verticalFov } = (await read(text)).at(0);
    expect([position, verticalFov]).toEqual([[0.5, 1.25, -2], 40]);
    expect(angleBetween(orientation, euler([10, 20, 30], "ZXY"))).toBeLessThan(1e-6);
  });

  it("does not spin between frames when an angle wraps", async () => {
    const { orientation } = (await read("1 0 0 0 0 179 0\n2 0 0 0 0 -179 0")).at(0.5);
    expect(angleBetween(orientation, euler([0, 180, 0], "ZXY"))).toBeLessThan(1e-6);
  });

  it.for([
    ["1 0 0 0 0 0", /"cam.chan", line 1: it has 6 columns/],
    ["#\n1 0 0 x 0 0 0", /line 2: "x" is not a number/],
    ["2 0 0 0 0 0 0\n2 0 0 0 0 0 0", /line 2: frame 2 follows frame 2/],
    ["1 0 0 0 0 0 0 40\n2 0 0 0 0 0 0", /line 2: it has 7 columns, unlike/],
    ["1 0 0 0 0 0 0 200", /line 1: the eighth column/],
    ["# nothing", /has no keys/],
    ["1 nan nan nan nan nan nan\n2 0 0 0 0 0 0", /line 1: "nan" is not a number/],
    ["1,001 0.5 0 0 0 0 0", /line 1: "1,001" is not a number. It may be a decimal or have a thousands separator/],
    ["frame tx ty tz rx ry rz focal\n1 0 0 0 0 0 0 35", /line 1: the column "focal" is not read/],
    ["frame tx ty tz rx ry\n1 0 0 0 0 0 0", /line 1: the header lacks a column/],
  ])("refuses %j", async ([text, message]) => {
    await expect(read(text)).rejects.toMatchObject(fault(message));
  });
});
