import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { Reel, Spool } from "./reel.ts";

it("keeps what does not fit in memory on the spool, once each, and gives back what was last set", () => {
  const folder = mkdtempSync(path.join(tmpdir(), "crowdfarm-test-"));
  const spool = new Spool(path.join(folder, "scratch"));
  onTestFinished(() => {
    spool.close();
    rmSync(folder, { recursive: true });
  });
  const [frames, width] = [[...Array(10).keys()], 2 ** 19];
  const [a, b] = [new Reel(spool, 3), new Reel(spool, 3)];
  for (const frame of frames) {
    a.push(new Float32Array(width).fill(frame));
    b.push(new Float32Array(width).fill(-frame - 1));
  }
  expect(statSync(path.join(folder, "scratch/spool")).size).toBe(2 * 7 * 4 * width);
  for (const frame of frames) a.set(frame, a.at(frame).fill(100 + frame, 1));
  for (const frame of frames.toReversed())
    expect([a.at(frame)[0], a.at(frame)[width - 1], b.at(frame)[width - 1]]).toEqual([frame, 100 + frame, -frame - 1]);
  expect(statSync(path.join(folder, "scratch/spool")).size).toBe(2 * 10 * 4 * width);
});
