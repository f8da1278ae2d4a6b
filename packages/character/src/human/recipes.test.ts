import { vec3At } from "@crowdfarm/geometry";
import { Line3, Vector3 } from "three";
import { describe, expect, it } from "vitest";
import { restSize } from "../fit.ts";
import { joinMeshes, triangleCount, vertexCount } from "../mesh.ts";
import { pointsAt } from "../probes.ts";
import {
  FAR_BODIES,
  farBodyOf,
  settleRecipe,
  THINNEST,
  tableOf,
  WARDROBE,
  WARDROBE_PARTS,
  WIDEST,
} from "../recipe/index.ts";
import { firstEqual } from "../weld.ts";
import { buildHuman } from "./build-human.ts";
import { proportionsOf } from "./proportions.ts";
import { bonesOf } from "./skeleton.ts";

/** Between them they wear everything. */
const dressed = WARDROBE.hair.map((_, i) => {
  const wardrobe = tableOf(WARDROBE_PARTS, (part) => WARDROBE[part][i % WARDROBE[part].length]);
  return buildHuman(settleRecipe(i % 2 ? THINNEST : WIDEST, wardrobe));
});

const meshOf = (model, lod, name) => model.lods[lod].find(({ material }) => model.materials[material].name === name);
const pointsOf = ({ positions }) => Array.from({ length: positions.length / 3 }, (_, i) => vec3At(positions, 3 * i));

describe("every outfit", () => {
  it("has the same joints, materials and expressions, and one mesh to a material", () => {
    const names = ({ skeleton, materials }) => [skeleton.joints, skeleton.shapes, materials.map(({ name }) => name)];
    for (const model of dressed) {
      expect(names(model)).toEqual(names(dressed[0]));
      for (const meshes of model.lods) expect(new Set(meshes.map(({ material }) => material)).size).toBe(meshes.length);
    }
  });

  it("stays within each level's triangles, with all four expressions on the two finest only", () => {
    for (const { lods } of dressed) {
      for (const [lod, most] of [5600, 2600, 800, 400].entries()) expect(triangleCount(lods[lod])).toBeLessThan(most);
      const shapes = lods.map((meshes) => joinMeshes(meshes).shapes?.map(({ shape }) => shape));
      expect(shapes).toEqual([[0, 1, 2, 3], [0, 1, 2, 3], undefined, undefined]);
    }
  });

  it("keeps its seams shut at every level, sitting, running and cheering", () => {
    for (const { lods, skeleton, clips } of dressed) {
      for (const whole of lods.map(joinMeshes)) {
        const first = firstEqual(vertexCount(whole), [whole.positions]);
        for (const clip of clips.filter(({ name }) => ["sit", "run", "cheer"].includes(name))) {
          const points = pointsAt(whole, skeleton, clip, 0.1);
          const gaps = points.map((value, i) => Math.abs(value - points[3 * first[Math.floor(i / 3)] + (i % 3)]));
          expect(gaps.reduce((a, b) => Math.max(a, b))).toBeLessThan(1e-4);
        }
      }
    }
  });
});

describe.for([
  ["thinnest", THINNEST],
  ["widest", WIDEST],
  ["child's", settleRecipe({ body: { child: 1 } })],
])("the %s body", ([, base]) => {
  const recipe = settleRecipe(base, { top: "long-sleeves" });
  const model = buildHuman(recipe);
  const body = proportionsOf(recipe);

  it("is as tall as its recipe says", () => expect(restSize(model)[1]).toBeCloseTo(recipe.height, 3));

  it("has no skin under its sleeves, shirt and trousers, at any level", () => {
    const cuff = body.shoulder - body.upperArm - body.forearm + 0.021;
    const isHand = ([x, y]) =>
      y < cuff && y > cuff - 1.2 * body.hand && Math.abs(Math.abs(x) - body.shoulderSpan) < 0.06;
    for (const lod of model.lods.keys()) {
      const covered = pointsOf(meshOf(model, lod, "skin")).filter(
        (point) => point[1] < body.neck - 0.04 && !isHand(point),
      );
      expect(covered).toEqual([]);
    }
  });

  it("has capsules that its clothes lie close to", () => {
    const distanceOf = (point) => {
      const distances = model.capsules.map(({ from, to, radius }) => {
        const line = new Line3(new Vector3(...from), new Vector3(...to));
        return line.closestPointToPoint(point, true, new Vector3()).distanceTo(point) - radius;
      });
      return Math.min(...distances);
    };
    const cloth = ["shirt", "trousers"].flatMap((name) => pointsOf(meshOf(model, 1, name)));
    const distances = cloth.map((point) => distanceOf(new Vector3(...point)));
    expect(Math.max(...distances)).toBeLessThan(0.045 * recipe.height);
    expect(distances.reduce((sum, one) => sum + Math.abs(one), 0) / distances.length).toBeLessThan(
      0.015 * recipe.height,
    );
  });
});

it("shuts the eyes to blink, and drops the chin to shout, and moves nothing below the head", () => {
  const [model] = dressed;
  const heights = (name, shape) => {
    const { positions, shapes } = meshOf(model, 0, name);
    const { offsets } = shapes.find((own) => model.skeleton.shapes[own.shape] === shape);
    const moved = [...positions.keys()].filter((i) => i % 3 === 1 && offsets[i] !== 0);
    return { before: moved.map((i) => positions[i]), after: moved.map((i) => positions[i] + offsets[i]) };
  };
  const span = (values) => Math.max(...values) - Math.min(...values);
  const eyes = heights("white", "blink");
  expect(span(eyes.after)).toBeLessThan(0.1 * span(eyes.before));
  const jaw = heights("skin", "shout");
  expect(Math.min(...jaw.before)).toBeCloseTo(proportionsOf(WIDEST).chin, 4);
  expect(Math.min(...jaw.before) - Math.min(...jaw.after)).toBeGreaterThan(0.01);
});

describe("far bodies", () => {
  it("are twelve, on exactly one skeleton, and each stands for itself", () => {
    expect(FAR_BODIES).toHaveLength(12);
    for (const { name, recipe } of FAR_BODIES) {
      expect(bonesOf(proportionsOf(recipe))).toEqual(bonesOf(proportionsOf(settleRecipe())));
      expect(farBodyOf(recipe).name).toBe(name);
    }
  });

  it("show a coat only where it has a colour of its own, and scale to the height", () => {
    const coated = settleRecipe(WIDEST, { coat: "jacket", height: 2.1 });
    expect(farBodyOf(coated)).toMatchObject({ name: "far_jacket_wide", scale: expect.closeTo(1.2, 9) });
    expect(farBodyOf({ ...coated, matchShirt: ["coat"] }).recipe.coat).toBe("none");
    expect(farBodyOf(coated, true).name).toBe("far_jacket");
  });
});
