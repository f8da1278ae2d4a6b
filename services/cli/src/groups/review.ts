import { Argument, type Command, InvalidArgumentError, Option } from "commander";
import { batchOptions, dryRun, json, name, names, out, priority, slots, tag, wholeNumber } from "../flags.ts";
import { commandsOf } from "./commands-of.ts";

/** Numbers with commas between. */
function numbers(fits: (count: number) => boolean, form: string) {
  return (text: string) => {
    const values = text.split(",").map((part) => (part.trim() === "" ? Number.NaN : Number(part)));
    if (values.every(Number.isFinite) && fits(values.length)) return values;
    throw new InvalidArgumentError(`Write it as ${form}.`);
  };
}

const exactly = (count: number, form: string) => numbers((given) => given === count, form);
const number = (text: string) => exactly(1, "a number")(text)[0];

function outline(text: string): number[][] {
  const values = numbers((count) => count >= 6 && count % 2 === 0, "three or more points: X,Y,X,Y,X,Y")(text);
  return values.flatMap((x, i) => (i % 2 === 0 ? [[x, values[i + 1]]] : []));
}

function color(text: string): string | number[] {
  return /^#?[\da-f]{6}$/i.test(text) ? text.replace(/^#?/, "#") : exactly(3, "ff8800, or as linear R,G,B")(text);
}

const selection = () => [
  new Option("--frame <n>", "only the agents that show on this frame").argParser(number),
  new Option("--point <x,y>", "the one at this pixel of the frame, from the top left").argParser(exactly(2, "X,Y")),
  new Option("--box <x,y,x,y>", "those between two corners").argParser(exactly(4, "X,Y,X,Y")),
  new Option("--lasso <x,y,...>", "those inside an outline").argParser(outline),
  new Option("--layer <name>", "only this layer's").argParser(name),
  new Option("--character <name>", "only this character's").argParser(name),
  new Option("--taller-than <px>", "at their largest in the shot").argParser(number),
  new Option("--shorter-than <px>", "at their largest in the shot").argParser(number),
  new Option("--visible-fewer-than <frames>", "those that show on fewer frames").argParser(number),
];

const revisionOptions = () => [dryRun(), out(), priority(), slots(), tag(), json()];
const required = (flags: string, meaning: string) => new Option(flags, meaning).makeOptionMandatory();

const OPERATIONS = {
  deactivate: ["take agents out of the shot"],
  promote: ["give agents full detail, their own animation, a prim and a glTF file"],
  move: ["move agents", required("--by <x,y,z>", "in metres").argParser(exactly(3, "X,Y,Z"))],
  turn: ["turn agents, and their paths", required("--by <degrees>", "about Y").argParser(number)],
  scale: ["scale agents", required("--by <factor>", "such as 1.2").argParser(number)],
  retime: [
    "shift or stretch agents' time",
    new Option("--offset <frames>", "later, or below 0 earlier").argParser(number),
    new Option("--speed <factor>", "such as 0.5").argParser(number),
  ],
  clip: ["have agents play another clip", required("--to <clip>", "its name or alias")],
  character: ["swap agents for another of the shot's characters", required("--to <character>", "its name")],
  tint: ["tint agents", required("--color <rgb>", "such as ff8800").argParser(color)],
} satisfies Record<string, [string, ...Option[]]>;

export function addReviewCommands(program: Command): void {
  const command = commandsOf(program);
  const review = () => import("../commands/review.ts");
  const frame = () => new Argument("<frame>").argParser(number);
  command(
    "picture <run>",
    "write a frame's picture as PNG, as soon as it is there",
    frame(),
    new Argument("[kind]").choices(["preview", "render", "ids"]).default("preview"),
    required("--out <file>", "the file to write"),
  ).action(async (run, at, kind, options) => (await review()).picture(run, at, kind, options));
  command(
    "pick <run>",
    "describe the agent at a pixel, counted from the top left",
    frame(),
    ...["<x>", "<y>"].map((axis) => new Argument(axis).argParser(number)),
    json(),
  ).action(async (run, at, x, y, options) => (await review()).pick(run, at, x, y, options));
  command("select <run>", "list the agents that meet every condition", ...selection(), json()).action(
    async (run, options) => (await review()).select(run, options),
  );
  addEditCommands(program.command("edit").description("fix agents, as the next revision of a run's shot"));
}

function addEditCommands(group: Command): void {
  const command = commandsOf(group);
  const edits = () => import("../commands/edits.ts");
  for (const [op, [description, ...own]] of Object.entries(OPERATIONS)) {
    command(
      `${op} <run>`,
      description,
      ...own,
      new Option("--ids <id,...>", "these agents of --layer").argParser(numbers(() => true, "12,40,41")),
      ...selection(),
      new Option("--on-latest", "select in this run, but add to the shot's latest revision"),
      new Option("--note <text>", "why, kept with the edit"),
      ...revisionOptions(),
    ).action(async (run, options) => (await edits()).add(op, run, options));
  }
  const places = (usage: string) =>
    new Argument(usage, "as `edit list` numbers them").argParser((text, earlier: number[] = []) => [
      ...earlier,
      wholeNumber(0, 1e6)(text),
    ]);
  command("list <run>", "list a run's edits, and say which are stale", json()).action(async (run, options) =>
    (await edits()).list(run, options),
  );
  command("remove <run>", "remove edits", places("<n...>"), ...revisionOptions()).action(async (run, remove, options) =>
    (await edits()).change(run, { remove }, options),
  );
  command("keep <run>", "accept stale edits as they apply now", places("<n...>"), ...revisionOptions()).action(
    async (run, keep, options) => (await edits()).change(run, { keep }, options),
  );
  command(
    "undo <run>",
    "take back the latest change to the edits",
    new Option("--to <revision>", "go back to this revision's edits instead").argParser(wholeNumber(1, 2 ** 31 - 1)),
    ...revisionOptions(),
  ).action(async (run, options) => (await edits()).undo(run, options));
  command(
    "copy <run>",
    "copy edits to the shots that share the simulation",
    places("[n...]"),
    new Option("--to <shot>", "only to this shot; repeat it for more").argParser(names),
    ...batchOptions(),
  ).action(async (run, some, options) => (await edits()).copy(run, some, options));
}
