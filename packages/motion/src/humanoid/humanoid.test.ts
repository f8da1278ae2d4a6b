import { expect, it } from "vitest";
import { findHumanoid, humanoidOf } from "./humanoid.ts";

/** Each chain starts from a joint of an earlier one. A chain with `%` stands twice, once for each side. */
function treeOf(sides: string[], ...chains: string[]) {
  const joints: string[] = [];
  const parents: number[] = [];
  for (const chain of chains.flatMap((text) => sides.map((side) => text.replaceAll("%", side)))) {
    chain.split(">").forEach((name, i, names) => {
      if (joints.includes(name)) return;
      parents.push(joints.indexOf(names[i - 1]));
      joints.push(name);
    });
  }
  return { joints, parents };
}

const WORDS = ["Left", "Right"];
const LETTERS = ["L", "R"];
const UNKNOWN = treeOf(LETTERS, "Hips>Spine>Head", "Spine>Arm%>Coude%>Main%", "Hips>Thigh%>Shin%>Foot%");

it.for([
  {
    naming: "Mixamo",
    tree: treeOf(
      WORDS,
      "m:Hips>m:Spine>m:Spine1>m:Neck>m:Head>m:HeadTop_End",
      "m:Spine1>m:%Shoulder>m:%Arm>m:%ForeArm>m:%Hand>m:%HandIndex1",
      "m:Hips>m:%UpLeg>m:%Leg>m:%Foot>m:%ToeBase>m:%Toe_End",
    ),
    trunk: "m:Hips,m:Spine,m:Spine1,m:Neck,m:Head",
    right: "m:RightShoulder,m:RightArm,m:RightForeArm,m:RightHand,m:RightUpLeg,m:RightLeg,m:RightFoot,m:RightToeBase",
  },
  {
    naming: "CMU's Acclaim",
    tree: treeOf(
      ["l", "r"],
      "root>lowerback>thorax>lowerneck>upperneck>head",
      "thorax>%clavicle>%humerus>%radius>%wrist>%hand",
      "root>%hipjoint>%femur>%tibia>%foot>%toes",
    ),
    trunk: "root,lowerback,thorax,lowerneck,head",
    right: "rclavicle,rhumerus,rradius,rwrist,rfemur,rtibia,rfoot,rtoes",
  },
  {
    naming: "Rigify",
    tree: treeOf(
      LETTERS,
      "root>DEF-spine>DEF-spine.001>DEF-spine.003>DEF-spine.004>DEF-spine.005>DEF-spine.006",
      "root>ORG-thigh.%",
      "DEF-spine.003>DEF-shoulder.%>DEF-upper_arm.%>DEF-upper_arm.%.001>DEF-forearm.%>DEF-forearm.%.001>DEF-hand.%",
      "DEF-spine>DEF-thigh.%>DEF-thigh.%.001>DEF-shin.%>DEF-foot.%>DEF-toe.%",
    ),
    trunk: "DEF-spine,DEF-spine.001,DEF-spine.003,DEF-spine.004,DEF-spine.006",
    right: "DEF-shoulder.R,DEF-upper_arm.R,DEF-forearm.R,DEF-hand.R,DEF-thigh.R,DEF-shin.R,DEF-foot.R,DEF-toe.R",
  },
  {
    naming: "Unreal",
    tree: treeOf(
      ["l", "r"],
      "root>ik_foot_root>ik_foot_%",
      "root>pelvis>spine_01>spine_02>neck_01>head",
      "spine_02>clavicle_%>upperarm_%>upperarm_twist_01_%",
      "upperarm_%>lowerarm_%>hand_%",
      "pelvis>thigh_%>calf_%>foot_%>ball_%",
    ),
    trunk: "pelvis,spine_01,spine_02,neck_01,head",
    right: "clavicle_r,upperarm_r,lowerarm_r,hand_r,thigh_r,calf_r,foot_r,ball_r",
  },
  {
    naming: "Biped",
    tree: treeOf(
      LETTERS,
      "Bip01>Bip01 Pelvis>Bip01 Spine>Bip01 Neck>Bip01 Head",
      "Bip01 Neck>Bip01 % Clavicle>Bip01 % UpperArm>Bip01 % Forearm>Bip01 % Hand",
      "Bip01 Spine>Bip01 % Thigh>Bip01 % Calf>Bip01 % Foot>Bip01 % Toe0",
    ),
    trunk: "Bip01 Pelvis,Bip01 Spine,Bip01 Neck,Bip01 Head",
    right: "Clavicle,UpperArm,Forearm,Hand,Thigh,Calf,Foot,Toe0".replace(/\w+/g, "Bip01 R $&"),
  },
])("maps $naming names", ({ tree, trunk, right }) => {
  const humanoid = humanoidOf(tree);
  const namesOf = (joints: number[]) => joints.map((joint) => tree.joints[joint]).join();
  expect(namesOf([humanoid.hips, ...humanoid.spine, humanoid.neck ?? -1, humanoid.head])).toBe(trunk);
  expect(namesOf(Object.values(humanoid.right))).toBe(right);
});

it("names the missing joints, and shows a map to start from", () => {
  expect(() => humanoidOf(UNKNOWN)).toThrow(
    /as leftLowerArm, leftHand, rightLowerArm, rightHand\. .*leftUpperArm: "ArmL", leftLowerArm: "\?".*"CoudeL"/,
  );
  expect(findHumanoid(UNKNOWN)).toBeUndefined();
});

it("takes a map for the joints that it does not know, and checks it", () => {
  const map = { leftLowerArm: "CoudeL", leftHand: "MainL", rightLowerArm: "CoudeR", rightHand: "MainR" };
  expect(UNKNOWN.joints[humanoidOf(UNKNOWN, map).left.hand]).toBe("MainL");
  expect(() => humanoidOf(UNKNOWN, { ...map, leftHand: "MainLL" })).toThrow('Did you mean "MainL"?');
  expect(() => humanoidOf(UNKNOWN, { ...map, leftHand: "MainR" })).toThrow("does not hang from leftLowerArm");
  expect(() => humanoidOf(UNKNOWN, { ...map, leftHand: "CoudeL" })).toThrow("cannot be leftHand too");
});
