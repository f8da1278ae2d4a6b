// What can be checked of the deployment files without a container engine or a running systemd.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { validate } from "dockerfile-utils";
import { expect, it } from "vitest";
import { cli } from "../support/cli.ts";
import { describeWith, root } from "../support/needs.ts";

const read = (file) => readFileSync(path.join(root, file), "utf8");
const run = (program, args, env = {}) =>
  spawnSync(program, args, { cwd: root, encoding: "utf8", env: { PATH: process.env.PATH, ...env } });
const graceIn = (args) => Number(args[args.indexOf("--grace") + 1]);

/** With no settings, a service whose flags are good gets as far as asking for them. */
async function expectGoodFlags(args) {
  expect((await cli(args)).stderr).toContain("The farm profile needs CROWDFARM_DATABASE_URL");
}

it("has a Dockerfile that passes its lint", () => {
  expect(validate(read("infra/Dockerfile"))).toEqual([]);
});

describeWith(["compose"], "docker-compose.yml", () => {
  const names = ["POSTGRES_PASSWORD", "REDIS_PASSWORD", "S3_SECRET_KEY", "CROWDFARM_ADMIN_TOKEN"];
  const secrets = Object.fromEntries(names.map((name) => [name, `value-of-${name}`]));
  const config = (env) => run("docker-compose", ["--env-file", "/dev/null", "config", "--format", "json"], env);

  it.each(names)("has no default for %s", (name) => {
    const { status, stderr } = config({ ...secrets, [name]: "" });
    expect(status).not.toBe(0);
    expect(stderr).toContain(name);
  });

  it("opens only the API, keeps secrets off command lines, and lets a worker use its grace", async () => {
    const { services } = JSON.parse(config(secrets).stdout);
    expect(Object.values(services).flatMap(({ ports = [] }) => ports)).toMatchObject([
      { host_ip: "127.0.0.1", target: 7420 },
    ]);
    for (const { command, healthcheck } of Object.values(services)) {
      expect(JSON.stringify([command, healthcheck])).not.toContain("value-of-");
    }
    expect(services.worker.environment).not.toHaveProperty("CROWDFARM_ADMIN_TOKEN");
    const [, minutes = 0, seconds] = /^(?:(\d+)m)?(\d+)s$/.exec(services.worker.stop_grace_period);
    expect(60 * Number(minutes) + Number(seconds)).toBeGreaterThan(graceIn(services.worker.command));
    await Promise.all([services.api.command, services.worker.command].map(expectGoodFlags));
  });
});

describeWith(["systemd"], "the systemd unit", () => {
  it("passes systemd's check, and lets the worker use its grace", async () => {
    const file = "infra/systemd/crowdfarm-worker.service";
    const { status, stderr } = run("systemd-analyze", ["verify", file]);
    // It also reports on the machine's own units.
    expect(stderr).not.toContain("crowdfarm");
    expect(status).toBe(0);
    const args = /^ExecStart=.*crowdfarm (.*) \$WORKER_FLAGS$/m.exec(read(file))[1].split(" ");
    expect(Number(/^TimeoutStopSec=(\d+)$/m.exec(read(file))[1])).toBeGreaterThan(graceIn(args));
    await expectGoodFlags(args);
  });
});

describeWith(["promtool"], "Prometheus's files", () => {
  it.each([
    "check config --syntax-only infra/prometheus/prometheus.yml",
    "test rules infra/prometheus/alerts.test.yml",
  ])("pass promtool %s", (command) => {
    const { status, stdout, stderr } = run("promtool", command.split(" "));
    expect(status, stdout + stderr).toBe(0);
  });

  it("have a test for each alert", () => {
    const named = (file) => new Set(read(`infra/prometheus/${file}`).match(/\bCrowdfarm\w+/g));
    expect(named("alerts.test.yml")).toEqual(named("alerts.yml"));
  });
});
