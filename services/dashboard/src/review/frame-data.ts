// What the service has of a run's frames.
import type { Client } from "@crowdfarm/client";
import type { Agent, PictureKind, Run } from "@crowdfarm/spec/api";
import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { blobOf } from "../api/files.ts";
import { useClient } from "../api/session.ts";

/** One picture of one run. */
export interface Shown {
  runId: string;
  frame: number;
  kind: Exclude<PictureKind, "ids">;
  hasIds: boolean;
}

/** For each pixel, 0 for no agent, or else an agent's place in `agents`, from 1. */
export interface IdImage {
  numbers: Uint32Array;
  width: number;
  height: number;
}

const FOR_EVER = { staleTime: Number.POSITIVE_INFINITY, gcTime: 120_000 };

/** Asked again whenever a job of the run ends. */
export function useFrames(runId: string | undefined, done?: number) {
  const client = useClient();
  return useQuery({
    queryKey: ["frames", runId, done],
    queryFn: () => client.review.frames(runId as string),
    enabled: runId !== undefined,
    placeholderData: keepPreviousData,
  });
}

export function pictureQuery(client: Client, { runId, frame, kind }: Shown) {
  return queryOptions({
    queryKey: ["picture", runId, frame, kind],
    queryFn: async () => blobOf([await client.review.picture(runId, frame, kind)], "image/png"),
    ...FOR_EVER,
  });
}

export function idsQuery(client: Client, { runId, frame }: Shown) {
  return queryOptions({
    queryKey: ["ids", runId, frame],
    queryFn: async () => decodeIds(await client.review.picture(runId, frame, "ids")),
    ...FOR_EVER,
    // One is megabytes once it is decoded.
    gcTime: 5000,
  });
}

/** Prototypes and visible frames are known only once the run has ended. */
export function agentsQuery(client: Client, { runId, frame }: Shown, run: Run) {
  return queryOptions({
    queryKey: ["agents", runId, frame, runId === run.id && run.finishedAt !== null],
    queryFn: () => client.review.agents(runId, frame),
    ...FOR_EVER,
  });
}

/** Both halves of what picking needs, or neither. */
export function useAgents(asked: Shown, run: Run, enabled: boolean) {
  const client = useClient();
  const options = { enabled: enabled && asked.hasIds };
  const ids = useQuery({ ...idsQuery(client, asked), ...options });
  const agents = useQuery({
    ...agentsQuery(client, asked, run),
    ...options,
    placeholderData: (earlier, query) =>
      query?.queryKey[1] === asked.runId && query.queryKey[2] === asked.frame ? earlier : undefined,
  });
  return { ids: agents.data && ids.data, agents: (ids.data && agents.data) ?? NONE, error: ids.error ?? agents.error };
}

const NONE: Agent[] = [];

async function decodeIds(png: Uint8Array): Promise<IdImage> {
  const bitmap = await createImageBitmap(blobOf([png], "image/png"), { colorSpaceConversion: "none" });
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("This browser cannot read the id image.");
  context.drawImage(bitmap, 0, 0);
  const { data } = context.getImageData(0, 0, width, height);
  const numbers = new Uint32Array(width * height);
  for (let i = 0; i < numbers.length; i++) numbers[i] = (data[4 * i] << 16) | (data[4 * i + 1] << 8) | data[4 * i + 2];
  return { numbers, width, height };
}
