import { parse } from "csv-parse/sync";
import fc from "fast-check";
import sharp from "sharp";
import { expect, it } from "vitest";
import { anyText, asCell } from "../../../tests/support/arbitraries.ts";
import { seeded } from "../../../tests/support/mutations.ts";
import { comparePictures, drawContactSheet, reportCsv, reportHtml } from "./index.ts";

const flat = (background, width = 64, height = 36) => sharp({ create: { width, height, channels: 3, background } });
const picture = (background, width, height) => flat(background, width, height).png().toBuffer();

const NAME = '=1+1 <b>&é"';
const side = (agents) => ({ run: "r", revision: 1, agents, prototypes: 2, bytes: 3000 });
const row = (shot, pictures) => {
  return {
    show: "demo",
    shot,
    revision: 2,
    state: "succeeded",
    wedge: null,
    run: shot,
    frame: -2,
    before: side(5),
    after: side(7),
    pictureChange: 1,
    staleEdits: 0,
    warnings: ["it is lost", NAME],
    pictures,
  };
};

async function review() {
  const [red, green, blue] = await Promise.all(["#f00", "#0f0", "#00f"].map((colour) => picture(colour)));
  return {
    title: `</title>${NAME}`,
    state: "failed",
    counts: { succeeded: 2, refused: 1 },
    shots: [row(NAME, await comparePictures(red, green)), row("b".repeat(200), await comparePictures(undefined, blue))],
    failures: [{ show: "demo", shot: "bad", run: null, job: null, error: `@${NAME}\n\0${"long ".repeat(2000)}` }],
    skipped: [{ show: "demo", shot: NAME, reason: "it is pinned to version 1" }],
  };
}

it("measures the share of pixels that changed visibly, at any size", async () => {
  const quarter = await flat("#404040")
    .composite([{ input: await picture("#404050", 32, 18), left: 0, top: 0 }])
    .png()
    .toBuffer();
  const changeTo = async (after) => (await comparePictures(await picture("#404040"), after)).change;
  expect([await changeTo(quarter), await changeTo(await picture("#484848", 128, 72)), await changeTo()]).toEqual([
    0.25,
    0,
    undefined,
  ]);
});

it("draws each shot before and after, in order, with its label, whatever the text", async () => {
  const { data, info } = await sharp(await drawContactSheet(await review()))
    .removeAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const at = (x, y) =>
    [...data.subarray(3 * (y * info.width + x)).subarray(0, 3)].map((value) => Math.round(value / 255)).join("");
  expect([100, 500, 800, 1200].map((x) => at(x, 200))).toEqual(["100", "010", "000", "001"]);
  const label = Array.from({ length: 200 * 20 }, (_, n) => at(20 + (n % 200), 292 + Math.floor(n / 200)));
  expect(label.filter((colour) => colour === "111").length).toBeGreaterThan(100);
});

it("keeps text as text in the page and the table", async () => {
  const page = reportHtml(await review());
  expect([page.includes("<b>"), page.match(/<\/title>/g).length, page.match(/<img /g).length]).toEqual([false, 1, 3]);
  expect(page).toContain("=1+1 &#60;b&#62;&#38;é&#34;");
  expect(page).toContain("Warning: it is lost");
  expect(parse(reportCsv(await review()), { bom: true, columns: true })).toMatchObject([
    { shot: `'${NAME}`, frame: "-2", agentsBefore: "5", agentsAfter: "7", pictureChange: "1" },
    { warnings: `it is lost\n${NAME}` },
    { shot: "bad", state: "refused", note: expect.stringMatching(/^'@=1/) },
    { state: "skipped" },
  ]);
});

it("keeps any text out of the page's markup, and whole in the table", () => {
  const reviewOf = (title, shot, reason) => ({
    title,
    state: "failed",
    counts: {},
    shots: [
      { show: "a", shot, state: "failed", wedge: { count: reason }, staleEdits: 0, warnings: [reason], pictures: {} },
    ],
    failures: [{ show: "a", shot, run: null, error: reason }],
    skipped: [{ show: "a", shot, reason }],
  });
  const tags = (review) => reportHtml(review).match(/<[^>]*>|&(?!#\d+;)/g);
  const property = fc.property(anyText, anyText, anyText, (title, shot, reason) => {
    const any = reviewOf(title, shot, reason);
    expect(tags(any)).toEqual(tags(reviewOf("a", "b", "c")));
    const [own, refused, skipped] = parse(reportCsv(any), { bom: true, columns: true });
    expect([own.shot, refused.note, skipped.note]).toEqual([shot, reason, reason].map(asCell));
  });
  fc.assert(property, seeded(50));
});
