// Where the package's own files are. The build puts every module directly in dist/.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const beside = (file: string) => fileURLToPath(new URL(file, import.meta.url));

export const version: string = JSON.parse(readFileSync(beside("../package.json"), "utf8")).version;
export const stageEntry = beside("./stage-process.js");
export const errandEntry = beside("./errand-process.js");
export const exampleFolder = beside("../examples/plaza");
