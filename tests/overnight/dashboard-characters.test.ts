// Making a character in Chromium, against a running service.
import { readFileSync } from "node:fs";
import path from "node:path";
import sharp from "sharp";
import { expect, it } from "vitest";
import { cli, cliJson, scratchFolder, startService } from "../support/cli.ts";
import { describeWith } from "../support/needs.ts";
import { button, downloaded, eventually, useBrowser } from "./testing/browser.ts";

/** How many pixels of the picture are plainly green, once it has caught up with the controls. */
async function greenIn(page) {
  const picture = page.locator(".portrait-stage img[aria-busy=false]");
  const pixels = await sharp(await picture.screenshot())
    .removeAlpha()
    .raw()
    .toBuffer();
  return pixels.filter((green, i) => i % 3 === 1 && green > 80 + Math.max(pixels[i - 1], pixels[i + 1])).length;
}

describeWith(["chromium"], "the Characters page", () => {
  const open = useBrowser();

  it("draws a recipe as it changes, publishes it, opens it again and gives its glTF", async () => {
    const home = scratchFolder();
    const { url } = await startService(["serve", "--slots", "1"], { home });
    const page = await open(`${url}/ui/characters`);
    expect(await greenIn(page)).toBe(0);
    await page.getByLabel("Shirt colour").fill("#00ff00");
    await eventually(() => greenIn(page)).toBeGreaterThan(2000);
    const average = await greenIn(page);
    await page.getByLabel("Heavy").fill("1");
    await eventually(() => greenIn(page)).toBeGreaterThan(1.15 * average);

    await button(page, "Publish").click();
    await page.getByLabel("Name").fill("ada");
    await button(page, "Publish it").click();
    await page.getByRole("heading", { name: "ada@1" }).waitFor();
    const { recipe } = await cliJson(["inspect", "lib:ada@1"], { home });
    expect(recipe).toMatchObject({ body: { heavy: 1 }, colors: { shirt: "#00ff00" } });

    await page.goto(`${url}/ui/characters`);
    await button(page, "Random").click();
    const sliders = () => page.getByRole("region", { name: "Proportions" }).textContent();
    await eventually(sliders).toMatch(/Build.*[1-9]/);
    await button(page, "Open").click();
    await button(page, "Open it").click();
    await eventually(() => page.getByLabel("Shirt colour").inputValue()).toBe("#00ff00");

    const { name, bytes } = await downloaded(page, () => button(page, "glTF").click());
    expect(name).toBe("ada.glb");
    const out = path.join(home, "ada.glb");
    await cli(["export", "gltf", "lib:ada@1", "--out", out], { home });
    expect(bytes.equals(readFileSync(out))).toBe(true);
  });
});
