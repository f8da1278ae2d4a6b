import { shellQuote } from "@crowdfarm/common";
import { formatFrames, type Manifest } from "@crowdfarm/spec";
import type { HandOff } from "@crowdfarm/spec/api";
import { frameCommand, mappedFolder } from "./command.ts";

/** Cuebot knows its DTDs by this address, and reads them from its own files. */
const DOCTYPE =
  '<!DOCTYPE spec PUBLIC "SPI Cue Specification Language" "http://localhost:8080/spcue/dtd/cjsl-1.12.dtd">';

/** Stands for the frame until the words are quoted. No path holds one. */
const FRAME = "\0";

/** An OpenCue job spec, with one layer that renders a frame at a time. */
export function openCueSpec(manifest: Manifest, handOff: HandOff, user: string): string {
  const command = frameCommand(manifest, handOff.renderer, mappedFolder(handOff), FRAME);
  // A job's name is three or more word characters or dots.
  const job = `crowd_${manifest.shot.replace(/[^\w.]/g, "_")}`;
  return `<?xml version="1.0" encoding="UTF-8"?>
${DOCTYPE}
<spec>
  <show>${xmlText(manifest.show)}</show>
  <shot>${xmlText(manifest.shot)}</shot>
  <user>${xmlText(user)}</user>
  <job name="${job}">
    <layers>
      <layer name="render" type="Render">
        <cmd>${xmlText(command.map(shellWord).join(" ").replaceAll(FRAME, "#IFRAME#"))}</cmd>
        <range>${formatFrames(manifest.frames)}</range>
        <chunk>1</chunk>
      </layer>
    </layers>
  </job>
</spec>
`;
}

/** For a POSIX shell. OpenCue replaces tokens such as #JOB# before the shell reads the line, so those are broken up. */
function shellWord(word: string): string {
  if (/^[\w./=-]+$/.test(word)) return word;
  return shellQuote(word).replace(/#(?=[A-Z])/g, "#''");
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** XML has no way to write the last two code points of the first plane. */
function xmlText(text: string): string {
  return text.replace(/[&<>\ufffe\uffff]/g, (character) => ENTITIES[character] ?? "\ufffd");
}
