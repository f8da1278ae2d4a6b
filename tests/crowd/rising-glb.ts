import { DEGREES } from "@crowdfarm/geometry";
import { Document, NodeIO } from "@gltf-transform/core";
import sharp from "sharp";

/** A camera that rises 10 m over one second from `start`, with a textured triangle that it carries or leaves behind. */
export async function risingGlb(start, { carries = true } = {}) {
  const document = new Document();
  const buffer = document.createBuffer();
  const floats = (type, values) =>
    document.createAccessor().setType(type).setArray(new Float32Array(values)).setBuffer(buffer);
  const image = await sharp({ create: { width: 2, height: 2, channels: 3, background: "teal" } })
    .png()
    .toBuffer();
  const material = document
    .createMaterial("paint")
    .setBaseColorTexture(document.createTexture().setImage(image).setMimeType("image/png"));
  const triangle = document
    .createPrimitive()
    .setMaterial(material)
    .setAttribute("POSITION", floats("VEC3", [0, 0, 0, 1, 0, 0, 0, 1, 0]))
    .setAttribute("TEXCOORD_0", floats("VEC2", [0, 0, 1, 0, 0, 1]));
  const camera = document
    .createCamera("shotCam")
    .setYFov(30 * DEGREES)
    .setAspectRatio(1.5);
  const node = document.createNode("shotCam").setCamera(camera);
  const holder = document.createNode("triangle").setMesh(document.createMesh().addPrimitive(triangle));
  const scene = document.createScene().addChild(node);
  (carries ? node : scene).addChild(holder);
  const sampler = document
    .createAnimationSampler()
    .setInput(floats("SCALAR", [start, start + 1]))
    .setOutput(floats("VEC3", [0, 0, 20, 0, 10, 20]));
  const channel = document
    .createAnimationChannel()
    .setTargetNode(node)
    .setTargetPath("translation")
    .setSampler(sampler);
  document.createAnimation("rise").addSampler(sampler).addChannel(channel);
  return new NodeIO().writeBinary(document);
}
