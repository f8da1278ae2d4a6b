// Both routes of docs/install.md, outside the checkout. They fetch from the registry that npm is set to use.
import { execFile } from "node:child_process";
import { chownSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { unprivilegedUser } from "../../scripts/servers/postgres.ts";
import { scratchFolder } from "../support/cli.ts";
import { describeWith, onPath, root } from "../support/needs.ts";
import { filesIn } from "../support/shots.ts";

/** The `bin` folder of a Node 22 or later, which every user may run. */
const newerNode = process.env.CROWDFARM_TEST_NODE;

const NEWER_NODE = { met: () => newerNode, what: "a newer Node (set CROWDFARM_TEST_NODE)" };
const CLONE = { met: () => onPath("git") && existsSync(path.join(root, ".git")), what: "git, and a clone" };

const SHIPPED = [
  /^(package\.json|README\.md|LICENSE)$/,
  /^dist\/([\w.-]+\.js|licenses\.md|types\/.*\.d\.ts|(dashboard|files)\/.*)$/,
  /^docs\/.*\.(md|jpg|png|json)$/,
  /^examples\/(?!.*\/out\/)/,
  /^infra\/(systemd|prometheus)\//,
];

/** A shell in an empty folder, with nothing of the checkout's or of `npm run`'s, and npm's global prefix inside it. */
function shellIn(folder, { user = undefined, node = path.dirname(process.execPath) } = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(CROWDFARM_|npm_|NODE_ENV|NODE_PATH)/.test(name));
  const searched = process.env.PATH.split(path.delimiter).filter((entry) => !entry.includes("node_modules"));
  const env = {
    ...Object.fromEntries(inherited),
    ...(user && { HOME: folder }),
    PATH: [path.join(folder, "prefix/bin"), node, ...searched].join(path.delimiter),
    CROWDFARM_HOME: path.join(folder, "home"),
    npm_config_prefix: path.join(folder, "prefix"),
    npm_config_prefer_offline: "true",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  };
  if (user) chownSync(folder, user.uid, user.gid);
  return (...command) => promisify(execFile)(command[0], command.slice(1), { cwd: folder, env, ...user });
}

function expectOnlyWhatIsPublic(folder) {
  const installed = path.join(folder, "prefix/lib/node_modules/crowdfarm");
  const files = readdirSync(installed, { recursive: true }).filter(
    (file) => !file.startsWith("node_modules") && statSync(path.join(installed, file)).isFile(),
  );
  expect(files.filter((file) => !SHIPPED.some((pattern) => pattern.test(file)))).toEqual([]);
  expect(SHIPPED.filter((pattern) => !files.some((file) => pattern.test(file)))).toEqual([]);
  expect(readFileSync(path.join(installed, "dist/licenses.md"), "utf8")).toMatch(/## fastify [\d.]+ \(MIT\)\n\nMIT/);
}

async function expectExampleToRun(shell, folder) {
  await shell("crowdfarm", "init", "myshot");
  await shell("crowdfarm", "run", "myshot/shot.yaml", "--out", "myshot/out");
  const out = path.join(folder, "myshot/out");
  const manifest = JSON.parse(readFileSync(path.join(out, "manifest.json"), "utf8"));
  const { "manifest.json": _, ...written } = filesIn(out);
  expect(written).toEqual(Object.fromEntries(manifest.files.map((file) => [file.path, file.sha256])));
  expect(manifest.stats.delivered).toBeGreaterThan(500);
  expect(manifest.warnings).toEqual([]);
}

describeWith([CLONE], "the last commit, from a git URL", () => {
  it("installs for whoever runs the tests, and runs the example", async () => {
    const folder = scratchFolder();
    const shell = shellIn(folder);
    await shell("npm", "install", "--global", "--install-links", `git+${pathToFileURL(root)}`);
    expectOnlyWhatIsPublic(folder);
    await expectExampleToRun(shell, folder);
  });
});

describeWith([NEWER_NODE], "the build, from npm pack", () => {
  it("installs for an ordinary user on a newer Node, runs the example, and exports only the client", async () => {
    const folder = scratchFolder();
    // The build has just been made, and other tests are running it.
    const packed = await shellIn(folder)("npm", "pack", root, "--ignore-scripts");
    const shell = shellIn(folder, { user: await unprivilegedUser(folder), node: newerNode });
    const evaluate = async (script) => JSON.parse((await shell("node", "-p", `JSON.stringify(${script})`)).stdout);
    expect(await evaluate("parseInt(process.versions.node)")).toBeGreaterThanOrEqual(22);
    expect(await evaluate("process.getuid()")).not.toBe(0);

    const { stderr } = await shell("npm", "install", "--global", `./${packed.stdout.trim()}`);
    expect(stderr).not.toMatch(/EBADENGINE|deprecated/);
    expectOnlyWhatIsPublic(folder);
    await expectExampleToRun(shell, folder);

    // Modules are looked for from prefix/lib, as they would be from a project.
    const load = (name) =>
      evaluate(`Object.keys(require("node:module").createRequire("${folder}/prefix/lib/")("${name}"))`);
    expect(await load("crowdfarm/client")).toEqual(["ApiError", "Client", "UnreachableError"]);
    for (const name of ["crowdfarm", "crowdfarm/dist/cli.js"])
      await expect(load(name)).rejects.toThrow("ERR_PACKAGE_PATH_NOT_EXPORTED");
  });
});
