import { expect, it } from "vitest";
import { collectAsset, probeAsset } from "./index.ts";
import { asset, fault, image } from "./testing/files.ts";

const OBJ = "v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n";

function gltfWith(...uris) {
  return JSON.stringify({ asset: { version: "2.0" }, images: uris.map((uri) => ({ uri })) });
}

async function collect(contents, asked = []) {
  const { main, files } = asset(contents);
  const collected = await collectAsset(main, async (path) => {
    asked.push(path);
    return files.get(path);
  });
  return [...collected.files.keys()];
}

it("follows a glTF's URIs, whether or not they are percent-encoded", async () => {
  const main = gltfWith("../maps/caf%C3%A9%201.png", "./100%.png", "data:image/png;base64,AA==");
  const contents = { "a.gltf": main, "../maps/café 1.png": "x", "100%.png": "x" };
  expect(await collect({ ...contents, "other.png": "x" })).toEqual(Object.keys(contents));
});

it("follows an OBJ to its libraries, and those to their textures", async () => {
  const contents = {
    "a.obj": `mtllib looks\\one.mtl two words.mtl\r\n${OBJ}`,
    "looks/one.mtl": "newmtl a\nmap_Kd -bm 1 ..\\maps\\a b.png",
    "maps/a b.png": "x",
    "two words.mtl": "newmtl b",
  };
  expect(await collect(contents)).toEqual(Object.keys(contents));
});

it.for([
  "/art/skin.png",
  "C:\\art\\skin.png",
  "\\\\nas\\skin.png",
  "file:///art/skin.png",
  "https://example.com/skin.png",
  "%2Fart%2Fskin.png",
])("looks for %s only beside the file", async (uri) => {
  const asked = [];
  await collect({ "a.gltf": gltfWith(uri), "skin.png": "x" }, asked);
  expect(asked).toEqual(["a.gltf", "skin.png"]);
});

it("names the file that is missing, and the file that wants it", async () => {
  await expect(collect({ "a.gltf": gltfWith("gone.png") })).rejects.toMatchObject(
    fault(/"a.gltf": it refers to "gone.png"/),
  );
  await expect(collectAsset("a.glb", async () => undefined)).rejects.toMatchObject(fault(/"a.glb": there is no such/));
});

it("imports side files that were uploaded under their base names, unless two share one", async () => {
  const png = await image("png");
  const contents = {
    "a.obj": `mtllib looks/a.mtl\n${OBJ}`,
    "a.mtl": "newmtl a\nmap_Kd ../maps/skin.png",
    "x/skin.png": png,
  };
  expect((await probeAsset(asset(contents))).materials).toEqual(["a"]);
  await expect(probeAsset(asset({ ...contents, "y/skin.png": png }))).rejects.toMatchObject(
    fault(/could be "x\/skin.png" or "y\/skin.png"/),
  );
});
