import { chunkFrames, formatFrames, type Manifest } from "@crowdfarm/spec";
import type { HandOff } from "@crowdfarm/spec/api";
import { chunkLabel } from "../shot-plan.ts";
import { frameCommand, mappedFolder } from "./command.ts";

const LONGEST_NAME = 128;

/** A task parameter may have 1,024 values. */
const FRAMES_PER_STEP = 1000;

/** An Open Job Description template, with a task for each frame. */
export function openJobTemplate(manifest: Manifest, handOff: HandOff) {
  // A name is interpreted, and has no way to escape a brace. A parameter's value is never interpreted.
  const name = `${manifest.show} ${manifest.shot}`.replaceAll("{", "(").replaceAll("}", ")");
  const [command, ...args] = frameCommand(manifest, handOff.renderer, "{{Param.Folder}}", "{{Task.Param.Frame}}");
  return {
    specificationVersion: "jobtemplate-2023-09",
    name: [...name].slice(0, LONGEST_NAME).join(""),
    // Not a PATH, whose default must be relative to the template.
    parameterDefinitions: [{ name: "Folder", type: "STRING", default: mappedFolder(handOff) }],
    steps: chunkFrames(manifest.frames, FRAMES_PER_STEP).map((frames) => ({
      name: `Render ${chunkLabel(frames)}`,
      parameterSpace: {
        taskParameterDefinitions: [{ name: "Frame", type: "INT", range: formatFrames(frames).replaceAll("x", ":") }],
      },
      script: { actions: { onRun: { command, args } } },
    })),
  };
}
