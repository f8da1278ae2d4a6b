import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { PutObjectCommand, S3Client } from "@aws-sdk/client-s3";
import { InputError } from "@crowdfarm/common";
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { startS3 } from "../../../scripts/servers/s3.ts";
import { scratchFolder } from "../../../tests/support/cli.ts";
import { describeWith } from "../../../tests/support/needs.ts";
import { writeFiles } from "../../../tests/support/shots.ts";
import { until } from "../../../tests/support/until.ts";
import { BlobStore } from "./blob-store.ts";
import { CorruptBlobError, MissingBlobError, openStore, StorageUnavailableError } from "./index.ts";
import { S3Backend } from "./s3-backend.ts";

const ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"; // FIPS 180-2, appendix B.1
const ABSENT = "0".repeat(64);

const scratch = scratchFolder();
const keyOf = (name) => `${name.slice(0, 2)}/${name}`;
const urlOf = (folder) => pathToFileURL(path.join(scratch, folder)).href;

const listed = (store) => Readable.from(store.list()).toArray();

function stubEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}

afterEach(() => vi.unstubAllEnvs());

/** `open` gives the store, and a way to overwrite a key behind its back. */
function contract(open) {
  it("names a blob by its SHA-256", async () => {
    const { store } = await open();
    expect(await store.write(Buffer.from("abc"))).toEqual({ sha256: ABC, bytes: 3 });
    expect(await store.has(ABC)).toBe(true);
  });

  it.each([0, 5, 5_000_000])("gives back %i bytes, whole or as a stream", async (length) => {
    const { store } = await open();
    const bytes = randomBytes(length + 3).subarray(3);
    const { sha256 } = await store.write(bytes);
    const read = await store.read(sha256);
    expect(bytes.equals(read)).toBe(true);
    expect(read.buffer.byteLength).toBe(length);
    expect(bytes.equals(await buffer(await store.stream(sha256)))).toBe(true);
  });

  it("takes the same blob from several writers at once", async () => {
    const { store } = await open();
    const bytes = randomBytes(200_000);
    const writeAndRead = async () => bytes.equals(await store.read((await store.write(bytes)).sha256));
    expect(await Promise.all(Array.from({ length: 3 }, writeAndRead))).not.toContain(false);
  });

  it("says that a blob is missing", async () => {
    const { store } = await open();
    expect(await store.has(ABSENT)).toBe(false);
    await expect(store.read(ABSENT)).rejects.toThrow(MissingBlobError);
    await expect(store.stream(ABSENT)).rejects.toThrow(MissingBlobError);
  });

  it("never gives all of a corrupt blob, and is mended by writing it again", async () => {
    const { store, overwrite } = await open();
    const bytes = randomBytes(3_000_000);
    const { sha256 } = await store.write(bytes);
    await overwrite(keyOf(sha256), randomBytes(bytes.length));
    await expect(store.read(sha256)).rejects.toThrow(CorruptBlobError);

    let received = 0;
    const stream = (await store.stream(sha256)).on("data", (chunk) => {
      received += chunk.length;
    });
    await expect(once(stream, "end")).rejects.toThrow(CorruptBlobError);
    expect(received).toBeLessThan(bytes.length);

    await store.write(bytes);
    expect(bytes.equals(await store.read(sha256))).toBe(true);
  });

  it("lists its blobs and their drafts, and nothing else", async () => {
    const { store, overwrite } = await open();
    await store.write(Buffer.from("abc"));
    const draft = `${ABC}.${randomUUID()}.part`;
    const strangers = [`ba/${ABC}.bak`, "ba/notes.txt", `00/${ABC}`, ABC, "cd", `ba/ba/${ABC}`, `other/${keyOf(ABC)}`];
    const before = await listed(store);
    for (const key of [keyOf(draft), ...strangers]) await overwrite(key, Buffer.from("ab"));
    const after = await listed(store);
    expect(after.length).toBe(before.length + 1);
    expect(after).toContainEqual({ name: ABC, bytes: 3, writtenAt: expect.any(Date), isPartial: false });
    expect(after).toContainEqual({ name: draft, bytes: 2, writtenAt: expect.any(Date), isPartial: true });
    expect(await store.delete(draft)).toBe(true);
    expect(await listed(store)).toEqual(before);
  });

  it("deletes a blob, unless it has been written again since a given time", async () => {
    const { store } = await open();
    const bytes = randomBytes(10);
    const { sha256 } = await store.write(bytes);
    const timeOf = async () => (await listed(store)).find(({ name }) => name === sha256).writtenAt.getTime();
    const cutOff = (await timeOf()) + 1;
    await until(async () => (await store.write(bytes)) && (await timeOf()) > cutOff);
    expect(await store.delete(sha256, new Date(cutOff))).toBe(false);
    expect(await store.has(sha256)).toBe(true);
    expect(await store.delete(sha256, new Date((await timeOf()) + 1))).toBe(true);
    expect(await store.has(sha256)).toBe(false);
    expect(await store.delete(sha256)).toBe(false);
  });

  it("takes nothing but a hash for a name", async () => {
    const { store } = await open();
    await expect(store.read("../notes.txt")).rejects.toThrow("is not a SHA-256");
    await expect(store.delete("ba/notes.txt")).rejects.toThrow("is not a SHA-256");
    await expect(store.has(ABC.toUpperCase())).rejects.toThrow("is not a SHA-256");
  });
}

describe("a directory", () => {
  const folder = "blobs é #1";
  contract(async () => ({
    store: await openStore(urlOf(folder)),
    overwrite: (key, bytes) => writeFiles(path.join(scratch, folder), { [key]: bytes }),
  }));
});

describeWith(["s3"], "S3", () => {
  let server = null;
  beforeAll(async () => {
    server = await startS3(scratch);
  });
  afterAll(() => server?.stop());

  contract(async () => {
    stubEnv(server.env);
    const client = new S3Client({ forcePathStyle: true });
    return {
      store: await openStore("s3://crowdfarm/a show/blobs/"),
      overwrite: (key, Body) =>
        client.send(new PutObjectCommand({ Bucket: "crowdfarm", Key: `a show/blobs/${key}`, Body })),
    };
  });

  it("lists nothing in a bucket that has yet to be made", async () => {
    stubEnv(server.env);
    expect(await listed(await openStore("s3://not-yet"))).toEqual([]);
  });

  it("calls a wrong password neither an outage nor a missing blob", async () => {
    stubEnv({ ...server.env, AWS_SECRET_ACCESS_KEY: "wrong" });
    const error = await (await openStore(server.url)).read(ABC).catch((thrown) => thrown);
    expect(error.constructor).toBe(Error);
    expect(error.message).toMatch(/Cannot use S3 bucket crowdfarm: SignatureDoesNotMatch/);
  });
});

describe("an S3 outage", () => {
  it.each([
    ["says nothing", () => {}],
    ["hangs up", (request) => request.socket.destroy()],
    ["answers 503", (_, response) => response.writeHead(503).end()],
    [
      "says that the credentials have expired",
      (_, response) => response.writeHead(400).end("<Error><Code>ExpiredToken</Code></Error>"),
    ],
    ["stalls in mid-blob", (_, response) => response.writeHead(200, { "content-length": 3 }).write("a")],
  ])("is reported as one when the server %s", async (_, handler) => {
    const server = createServer(handler).listen(0, "127.0.0.1");
    onTestFinished(() => server.close().closeAllConnections());
    await once(server, "listening");
    const endpoint = `http://127.0.0.1:${server.address().port}`;
    stubEnv({ AWS_ENDPOINT_URL: endpoint, AWS_ACCESS_KEY_ID: "a", AWS_SECRET_ACCESS_KEY: "b", AWS_MAX_ATTEMPTS: "1" });
    const timeOuts = { connectionTimeout: 1000, socketTimeout: 200, requestTimeout: 600_000 };
    await expect(new BlobStore(new S3Backend("b", "", timeOuts)).read(ABC)).rejects.toThrow(StorageUnavailableError);
  });
});

describe("the cache", () => {
  async function cached(name, maxBytes) {
    const directory = path.join(scratch, `${name}-cache`);
    const store = await openStore(urlOf(name), { directory, maxBytes });
    return { store, directory, loseOrigin: () => rmSync(path.join(scratch, name), { recursive: true }) };
  }

  it("keeps what was used last, within its size, and deletes nothing that is not its own", async () => {
    const { store, directory, loseOrigin } = await cached("bounded", 10_000);
    mkdirSync(directory);
    writeFileSync(path.join(directory, "notes.txt"), "");
    const favourite = await store.write(randomBytes(2000));
    const others = [];
    for (let n = 0; n < 10; n++) {
      others.push(await store.write(randomBytes(2000)));
      await store.read(favourite.sha256);
    }
    loseOrigin();
    const files = readdirSync(directory, { recursive: true }).map((name) => statSync(path.join(directory, name)));
    expect(files.reduce((sum, file) => sum + (file.isFile() ? file.size : 0), 0)).toBeLessThanOrEqual(10_000);
    expect(readdirSync(directory)).toContain("notes.txt");
    expect(await store.read(favourite.sha256)).toHaveLength(2000);
    expect(await store.read(others[9].sha256)).toHaveLength(2000);
    await expect(store.read(others[0].sha256)).rejects.toThrow(MissingBlobError);
  });

  it("costs nothing when it is damaged, or cannot be written", async () => {
    const { store, directory } = await cached("damaged", 10_000);
    await store.write(Buffer.from("abc"));
    writeFileSync(path.join(directory, keyOf(ABC)), "abd");
    expect(Buffer.from(await store.read(ABC)).toString()).toBe("abc");
    rmSync(directory, { recursive: true });
    writeFileSync(directory, "a file in its place");
    expect(Buffer.from(await store.read(ABC)).toString()).toBe("abc");
  });
});

it.each(["/plain/path", "s3://", "s3://key:secret@bucket", "https://example.invalid/b"])("refuses the URL %s", (url) =>
  expect(openStore(url)).rejects.toThrow(InputError),
);
