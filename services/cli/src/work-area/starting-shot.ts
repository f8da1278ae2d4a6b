import { needsOf, type Param, type Rig } from "@crowdfarm/spec";

/** A new shot that meets a rig's needs, with stand-ins for the artist to replace. */
export function startingShot(show: string, shot: string, rig: Pick<Rig, "name" | "params" | "needs" | "template">) {
  const required = Object.entries(rig.params).filter(([, param]) => param.default === undefined);
  const isRigs = (field: string, name: string) =>
    [rig.template[field]].flat().some((entry) => Object(entry).name === name);
  const needs = needsOf(rig).filter(({ field, name }) => !isRigs(field, name));
  const named = (wanted: string) => needs.filter(({ field }) => field === wanted).map(({ name }) => name);
  const set = named("set").map((name) => ({ name, box: [60, 0.2, 60], position: [0, -0.1, 0] }));
  const curves = named("curves").map((name, i) => ({
    name,
    points: [
      [-20, 0, -5 * i],
      [20, 0, -5 * i],
    ],
  }));
  return {
    show,
    shot,
    frames: "1001-1024",
    camera: { resolution: [1280, 720], keys: [{ frame: 1001, position: [0, 6, 30], lookAt: [0, 1, 0] }] },
    rig: {
      name: rig.name,
      ...(required.length > 0 && {
        params: Object.fromEntries(required.map(([name, param]) => [name, standIn(param)])),
      }),
    },
    ...(set.length > 0 && { set }),
    ...(curves.length > 0 && { curves }),
  };
}

function standIn({ type, options, min = -Infinity, max = Infinity }: Param): unknown {
  const within = (value: number) => Math.min(Math.max(value, min), max);
  if (options) return type === "list" ? [options[0]] : options[0];
  const values = {
    integer: Math.min(Math.ceil(within(1)), Math.floor(max)),
    number: within(1),
    boolean: true,
    string: "name",
    vector: [0, 0, 0].map(within),
    list: ["idle"],
    asset: "builtin:human",
  };
  return values[type];
}
