import { readTable } from "@crowdfarm/importers";
import { expect, it } from "vitest";
import { damagedText, readsOrRefuses } from "../../../tests/support/mutations.ts";
import { tablePlacements } from "./placements.ts";

const stock = { elements: ["tower", "cafe"].map((name) => ({ name, weight: 1 })), random: () => 0 };
const read = (text) =>
  tablePlacements(readTable({ main: "a.csv", files: new Map([["a.csv", Buffer.from(text)]]) }), stock);

it("reads Maya's names for columns, decimal commas, and an element in another letter case", () => {
  const [{ element, transform }] = read("Blocks\ntranslateX;translateZ;rotateY;Element\n1,5;-2;180;CAFE").list;
  expect([element, ...transform]).toEqual(
    [1, 1.5, 0, -2, 0, 1, 0, 0, 1, 1, 1].map((value) => expect.closeTo(value, 9)),
  );
});

it("gives finite placements or a refusal, however their table is damaged", () => {
  const text = "x,z,ry,scale,element,id,start\n1.5,2,90,2,tower,4,1\n3,-4,0,1,cafe,5,9";
  const check = ({ list }) =>
    expect(list.filter(({ element, transform }) => element < 0 || !transform.every(Number.isFinite))).toEqual([]);
  return readsOrRefuses(damagedText(text), read, { naming: /^"a\.csv"/, check });
});
