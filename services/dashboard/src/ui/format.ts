const NONE = "–";

export const figure = new Intl.NumberFormat("en").format;

export const percent = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 }).format;

/** Each with its size in the first. */
type Units = [unit: string, size: number][];

const TIMES: Units = [
  ["millisecond", 1],
  ["second", 1000],
  ["minute", 60_000],
  ["hour", 3_600_000],
];
const SIZES: Units = [
  ["byte", 1],
  ["kilobyte", 1e3],
  ["megabyte", 1e6],
  ["gigabyte", 1e9],
];

/** Writes a quantity in the largest unit that it fills. */
function inUnits(units: Units) {
  const formats = units.map(
    ([unit]) => new Intl.NumberFormat("en", { style: "unit", unit, maximumSignificantDigits: 3 }),
  );
  return (value: number | null): string => {
    if (value === null) return NONE;
    const index = Math.max(
      0,
      units.findLastIndex(([, size]) => value >= size),
    );
    return formats[index].format(value / units[index][1]).replace("byte", "B");
  };
}

/** From milliseconds. */
export const timeSpan = inUnits(TIMES);
export const fileSize = inUnits(SIZES);
export const mebibytes = (count: number | null) => fileSize(count && count * 2 ** 20);

export function eta({ etaSeconds }: { etaSeconds: number | null }): string {
  return timeSpan(etaSeconds === null ? null : Math.max(1, etaSeconds) * 1000);
}

/** Up to now, for what has not finished. */
export function elapsed({ startedAt, finishedAt }: { startedAt: string | null; finishedAt: string | null }): string {
  if (startedAt === null) return NONE;
  return timeSpan(Math.max(0, (finishedAt ? Date.parse(finishedAt) : Date.now()) - Date.parse(startedAt)));
}

const DAY = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
const CLOCK = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });

export const dayAndTime = (time: string) => DAY.format(new Date(time));
export const clockTime = (time: string) => CLOCK.format(new Date(time));

export function versionName(source: { name: string; version: number } | null): string {
  return source ? `${source.name}@${source.version}` : NONE;
}
