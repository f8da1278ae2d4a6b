import { type Command, Option } from "commander";

export function addExportCommands(group: Command): void {
  const exporter = () => import("../commands/export.ts");
  function handOff(format: "openjd" | "opencue", description: string): Command {
    return group
      .command(`${format} <run>`)
      .description(description)
      .requiredOption("--folder <dir>", "where the run's files have been written")
      .option(
        "--map <from=to>",
        "how the farm's machines see a folder; repeat it for more",
        (rule, earlier: string[] = []) => [...earlier, rule],
      )
      .addOption(
        new Option("--renderer <name>", "whose command to run (default: usdrecord)").choices(["usdrecord", "husk"]),
      )
      .action(async (run, options) => (await exporter()).printExport(run, { format, ...options }));
  }
  handOff("openjd", "print an Open Job Description template that renders a run's scene");
  handOff("opencue", "print an OpenCue job that renders a run's scene").option(
    "--user <name>",
    "who owns the job in OpenCue",
  );
  group
    .command("particles <run> <layer>")
    .description("print a layer's particles as CSV")
    .action(async (run, layer) => (await exporter()).printExport(run, { format: "particles", layer }));
  group
    .command("gltf <recipe>")
    .description("write a recipe as glTF, with its clips: a file, lib:NAME or builtin:human")
    .requiredOption("--out <file>", "the .glb file to write")
    .action(async (recipe, options) => (await import("../commands/export-gltf.ts")).exportGltf(recipe, options));
}
