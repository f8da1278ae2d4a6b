import type { Readable } from "node:stream";
import {
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  PutObjectCommand,
  paginateListObjectsV2,
  S3Client,
  S3ServiceException,
} from "@aws-sdk/client-s3";
import { messageOf } from "@crowdfarm/common";
import { type Backend, OWN_KEY, type StoredFile } from "./backend.ts";
import { StorageUnavailableError } from "./errors.ts";

/** Left alone, the SDK waits on a silent server for ever. The request limit has to allow a whole upload. */
const TIME_OUTS = { connectionTimeout: 5_000, socketTimeout: 20_000, requestTimeout: 600_000 };

/** Keeps blob `abcd…` under the key `prefix/ab/abcd…`: the directory's layout, so either can be copied to the other. */
export class S3Backend implements Backend {
  readonly #client: S3Client;

  constructor(
    readonly bucket: string,
    readonly prefix: string,
    readonly timeOuts = TIME_OUTS,
  ) {
    const { env } = process;
    // The SDK is pinned to a release that supports this Node, so its notice about later ones is only noise.
    env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";
    const isSelfHosted = Boolean(env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL);
    this.#client = new S3Client({
      region: env.AWS_REGION || env.AWS_DEFAULT_REGION || (isSelfHosted ? "us-east-1" : undefined),
      forcePathStyle: isSelfHosted,
      requestHandler: { ...timeOuts, throwOnRequestTimeout: true },
      // Every read is checked against its name, and servers differ over the SDK's own checksums.
      requestChecksumCalculation: "WHEN_REQUIRED",
      responseChecksumValidation: "WHEN_REQUIRED",
    });
  }

  async get(name: string): Promise<AsyncIterable<Uint8Array> | undefined> {
    try {
      const { Body } = await this.#client.send(new GetObjectCommand(this.#locate(name)));
      return this.#download(Body as Readable);
    } catch (error) {
      if (error instanceof S3ServiceException && error.name === "NoSuchKey") return undefined;
      throw this.#classified(error);
    }
  }

  async put(name: string, bytes: Uint8Array): Promise<void> {
    try {
      await this.#client.send(new PutObjectCommand({ ...this.#locate(name), Body: bytes }));
    } catch (error) {
      throw this.#classified(error);
    }
  }

  async has(name: string): Promise<boolean> {
    return (await this.#head(name)) !== undefined;
  }

  async *list(): AsyncGenerator<StoredFile> {
    const Prefix = this.prefix && `${this.prefix}/`;
    try {
      for await (const { Contents = [] } of paginateListObjectsV2(
        { client: this.#client },
        { Bucket: this.bucket, Prefix },
      )) {
        for (const { Key = "", Size = 0, LastModified } of Contents) {
          const [, , name, draft] = OWN_KEY.exec(Key.slice(Prefix.length)) ?? [];
          if (name && Key === this.#locate(name).Key) {
            yield { name, bytes: Size, writtenAt: latestMeaning(LastModified), isPartial: draft !== undefined };
          }
        }
      }
    } catch (error) {
      // Some servers make a bucket at its first write.
      if (!(error instanceof S3ServiceException && error.name === "NoSuchBucket")) throw this.#classified(error);
    }
  }

  /** S3 cannot delete on condition of a time, so a write that lands between these two requests is lost. */
  async delete(name: string, writtenBefore?: Date): Promise<boolean> {
    const head = await this.#head(name);
    if (!head || (writtenBefore && latestMeaning(head.LastModified) >= writtenBefore)) return false;
    try {
      await this.#client.send(new DeleteObjectCommand(this.#locate(name)));
      return true;
    } catch (error) {
      throw this.#classified(error);
    }
  }

  close(): void {
    this.#client.destroy();
  }

  async #head(name: string) {
    try {
      return await this.#client.send(new HeadObjectCommand(this.#locate(name)));
    } catch (error) {
      if (error instanceof S3ServiceException && error.name === "NotFound") return undefined;
      throw this.#classified(error);
    }
  }

  #locate(name: string) {
    return { Bucket: this.bucket, Key: [this.prefix, name.slice(0, 2), name].filter(Boolean).join("/") };
  }

  /** The SDK's time-outs end with the headers. Only waiting for the server counts here, not for a slow reader. */
  async *#download(body: Readable): AsyncGenerator<Uint8Array> {
    const watch = () => setTimeout(() => body.destroy(new Error("the download stalled")), this.timeOuts.socketTimeout);
    let timer = watch();
    try {
      for await (const chunk of body) {
        clearTimeout(timer);
        yield chunk;
        timer = watch();
      }
    } catch (cause) {
      throw this.#unavailable(cause);
    } finally {
      clearTimeout(timer);
    }
  }

  #classified(cause: unknown): Error {
    const { $metadata, code, name } = cause as Partial<S3ServiceException> & { code?: string };
    const status = $metadata?.httpStatusCode;
    const isOutage =
      status === undefined
        ? name === "TimeoutError" || /^E(CONN|HOST|NET|PIPE|TIMEDOUT|NOTFOUND|AI_AGAIN)/.test(code ?? "")
        : status >= 500 ||
          status === 429 ||
          ["RequestTimeout", "ExpiredToken", "RequestTimeTooSkewed"].includes(name ?? "");
    if (isOutage) return this.#unavailable(cause);
    return new Error(`Cannot use S3 bucket ${this.bucket}: ${name}: ${messageOf(cause)}`, { cause });
  }

  #unavailable(cause: unknown): Error {
    return new StorageUnavailableError(`S3 bucket ${this.bucket} is not answering: ${messageOf(cause)}`, { cause });
  }
}

/** S3 tells times in whole seconds. Taking the end of the second never makes a blob seem older than it is. */
function latestMeaning(time = new Date()): Date {
  return new Date(Math.floor(time.getTime() / 1000) * 1000 + 999);
}
