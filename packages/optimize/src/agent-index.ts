import type { Crowd } from "@crowdfarm/crowd";

/** Numbers the agents of several layers in one run, as ids for a raster. */
export class AgentIndex {
  readonly count: number;
  /** By id. */
  readonly layer: Uint16Array;
  readonly agent: Uint32Array;
  /** Each layer's first id. */
  readonly starts: number[] = [];

  constructor(layers: { crowd: Crowd }[]) {
    this.count = layers.reduce((sum, { crowd }) => sum + crowd.count, 0);
    this.layer = new Uint16Array(this.count);
    this.agent = new Uint32Array(this.count);
    let id = 0;
    layers.forEach(({ crowd }, layer) => {
      this.starts.push(id);
      for (let agent = 0; agent < crowd.count; agent++, id++) {
        this.layer[id] = layer;
        this.agent[id] = agent;
      }
    });
  }
}
