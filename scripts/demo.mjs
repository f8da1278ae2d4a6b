// Turns the example shot into a scene and pictures. All that it makes is under out/, its home included.
import { spawnSync } from "node:child_process";

const env = { ...process.env, CROWDFARM_HOME: "out/home", CROWDFARM_URL: "" };
const command = ["dist/cli.js", "run", "examples/plaza/shot.yaml", "--out", "out/plaza"];
process.exitCode = spawnSync(process.execPath, command, { env, stdio: "inherit" }).status ?? 1;
