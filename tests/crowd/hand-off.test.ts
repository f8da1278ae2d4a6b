import { execFileSync } from "node:child_process";
import { parseFrames } from "@crowdfarm/spec";
import { handOffQuerySchema } from "@crowdfarm/spec/api";
import { openCueSpec, openJobTemplate, particlesCsv } from "@crowdfarm/stages/hand-off";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { anyText } from "../support/arbitraries.ts";
import { seeded } from "../support/mutations.ts";
import { describeWith } from "../support/needs.ts";
import { readBlob, runStages } from "../support/run-stages.ts";
import { FANS, tinyShot, walkers } from "../support/shots.ts";
import { readXml } from "./openusd.ts";

const manifest = {
  show: "R&D <2>",
  shot: '{{Param.X}} "it\'s" ]]>',
  frames: [-2, -1, 0, 10, 12, 14, 20],
  resolution: [96, 54],
  pixelAspect: 1,
  scene: "scene.usda",
  layers: [{}],
};
const handOff = (given = {}) => handOffQuerySchema.parse({ folder: "/shots/a", ...given });

describe("an Open Job Description template", () => {
  it("has a task for each frame, and no text of the user's where it would be interpreted", () => {
    const { name, parameterDefinitions, steps } = openJobTemplate(
      manifest,
      handOff({ folder: "/{{a}}", renderer: "husk" }),
    );
    expect(name).toBe('R&D <2> ((Param.X)) "it\'s" ]]>');
    expect(parameterDefinitions).toEqual([{ name: "Folder", type: "STRING", default: "/{{a}}" }]);
    expect(steps[0].parameterSpace.taskParameterDefinitions).toEqual([
      { name: "Frame", type: "INT", range: "-2-0,10-14:2,20" },
    ]);
    expect(steps[0].script.actions.onRun).toMatchObject({
      command: "husk",
      args: expect.arrayContaining([
        "{{Task.Param.Frame}}",
        "{{Param.Folder}}/render.$F4.exr",
        "{{Param.Folder}}/scene.usda",
      ]),
    });
  });

  it("has usdrecord, and no other, load rigid layers through the scene delegate", () => {
    const rigid = { ...manifest, layers: [{ unroll: "rigid" }] };
    const run = (renderer) => openJobTemplate(rigid, handOff({ renderer })).steps[0].script.actions.onRun;
    expect([run("usdrecord").command, ...run("usdrecord").args.slice(0, 2)].join(" ")).toBe(
      "env USDIMAGINGGL_ENGINE_ENABLE_SCENE_INDEX=0 usdrecord",
    );
    expect(run("husk").command).toBe("husk");
  });

  it("keeps within the format's limits", () => {
    const long = { ...manifest, shot: "s".repeat(200), frames: Array.from({ length: 1500 }, (_, i) => i + 1) };
    const { name, steps } = openJobTemplate(long, handOff());
    expect(name).toHaveLength(128);
    expect(steps.map((step) => step.name)).toEqual(["Render 1-1000", "Render 1001-1500"]);
  });
});

describe("the folder of a hand-off", () => {
  const mapped = (given) => openJobTemplate(manifest, handOff(given)).parameterDefinitions[0].default;

  it.each([
    ["/Volumes/shows/a/", ["/Volumes=/net", "/Volumes/shows/=/mnt/$&"], "/mnt/$&/a"],
    ["/Volumes/showsB/a", "/Volumes/shows=/mnt", "/Volumes/showsB/a"],
    ["Z:\\shows\\a", "Z:\\=/mnt", "/mnt/shows/a"],
    ["/mnt/a", ["/mnt=\\\\nas\\x=y", "//nas=/again"], "//nas/x=y/a"],
  ])("%s under %j is %s", (folder, map, wanted) => expect(mapped({ folder, map })).toBe(wanted));

  it.each([
    [{ folder: "out" }, "is relative"],
    [{ folder: "/take#2" }, 'usdrecord would misread the "#"'],
    [{ folder: "/$JOB", renderer: "husk" }, 'husk would misread the "$"'],
    [{ map: "/mnt" }, "must be FROM=TO"],
    [{ folder: "/a\nb" }, "control characters"],
  ])("is refused as %j", (given, message) => expect(() => mapped(given)).toThrow(message));
});

describeWith(["openusd"], "an OpenCue job", () => {
  it("gives an XML parser, and then a shell, the text that went in", async () => {
    const folder = '/a b/it\'s; "x" & #JOB# *';
    const [elements] = await readXml(openCueSpec(manifest, handOff({ folder, renderer: "husk" }), "a&b"));
    expect(Object.keys(elements).join(" ")).toBe("spec show shot user job layers layer cmd range chunk");
    expect(elements).toMatchObject({
      show: { text: manifest.show },
      shot: { text: manifest.shot },
      user: { text: "a&b" },
      job: { name: expect.stringMatching(/^[\w.]{3,}$/) },
      range: { text: "-2-0,10-14x2,20" },
    });
    const line = elements.cmd.text.replaceAll("#IFRAME#", "-2").replaceAll("#JOB#", "replaced");
    const words = execFileSync("sh", ["-c", `printf '%s\\n' ${line}`], { encoding: "utf8" })
      .trimEnd()
      .split("\n");
    expect(words.slice(-7)).toEqual([
      "--frame",
      "-2",
      "--frame-count",
      "1",
      "-o",
      `${folder}/render.$F4.exr`,
      `${folder}/scene.usda`,
    ]);
  });

  it("does so for any text and any frames", async () => {
    const frames = fc
      .uniqueArray(fc.integer({ min: -9, max: 9 }), { minLength: 1 })
      .map((any) => any.sort((a, b) => a - b));
    const folder = anyText.map((name) => `/${name.replace(/[$`<]/g, "")}.`);
    const jobs = fc.sample(fc.record({ show: anyText, shot: anyText, user: anyText, frames, folder }), seeded(40));
    const documents = await readXml(
      ...jobs.map(({ user, folder, ...own }) =>
        openCueSpec(
          { ...own, resolution: [96, 54], scene: "scene.usda" },
          handOffQuerySchema.parse({ folder, renderer: "husk" }),
          user,
        ),
      ),
    );
    const lines = documents.map(
      ({ cmd }) => `last ${cmd.text.replaceAll("#IFRAME#", "1").replaceAll("#JOB#", "replaced")}`,
    );
    const script = `last() { shift $(($# - 1)); printf '%s\\n' "$1"; }\n${lines.join("\n")}`;
    const scenes = execFileSync("sh", ["-c", script], { encoding: "utf8" }).split("\n");
    expect(
      documents.map(({ show, shot, user, range }, i) => ({
        show: show.text,
        shot: shot.text,
        user: user.text,
        frames: parseFrames(range.text),
        folder: scenes[i].replace(/\/scene\.usda$/, ""),
      })),
    ).toEqual(jobs);
  });
});

describe("a layer's particles", () => {
  const cast = ["=SUM(1)", 'a, "b"'];
  const characters = Object.fromEntries(cast.map((name) => [name, { asset: "builtin:human" }]));
  // Only `simulate` is under test, so the camera looks away and the shot is short.
  const camera = { resolution: [16, 9], keys: [{ frame: 1, position: [0, 2, 50], lookAt: [0, 2, 99] }] };

  async function exported(layer, files = {}) {
    const layers = [{ ...layer, characters: cast, time: { range: "1-20" } }];
    const { outputs } = await runStages(
      tinyShot({ frames: 1, camera, characters, layers, preview: { frames: false } }),
      { files },
    );
    let text = "";
    for await (const piece of particlesCsv(outputs.get(`simulate/${layer.name}`), readBlob)) text += piece;
    return { text, rows: parse(text, { columns: true }) };
  }

  it("are each agent's own frames, with its attributes", async () => {
    const given =
      "id,frame,x,y,z,heading,scale,team,fear\n9007199254740991,15,0.1,0,3,-170,1.5,red,0\n9007199254740991,17,0.3,0,3,-150,1.5,red,1\n";
    const { rows } = await exported(walkers("w.csv"), { "w.csv": given });
    expect(rows.map(({ frame }) => frame)).toEqual(["15", "16", "17"]);
    expect(rows[1]).toMatchObject({
      id: "9007199254740991",
      x: "0.2",
      y: "0",
      z: "3",
      scale: "1.5",
      team: "red",
      fear: "0.5",
    });
    expect(Number(rows[1].heading)).toBeCloseTo(-160, 4);
  });

  it("are read back by the particles solver as they were", async () => {
    const first = await exported({ ...FANS, count: 110, area: { size: [40, 40] } });
    const second = await exported(walkers("back.csv"), { "back.csv": first.text });
    expect(first.rows).toHaveLength(110 * 20);
    expect(new Set(first.rows.map(({ character }) => character))).toEqual(new Set(["'=SUM(1)", 'a, "b"']));
    const apart = ({ heading, ...row }) => row;
    expect(second.rows.map(apart)).toEqual(first.rows.map(apart));
    expect(Math.max(...first.rows.map(({ heading }, i) => Math.abs(heading - second.rows[i].heading)))).toBeLessThan(
      1e-4,
    );
  });
});
