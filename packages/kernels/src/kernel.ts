/** A file of `assembly/`, compiled. `Exports` are its functions, which take arrays by their `byteOffset`. */
export interface KernelCode<Exports> {
  base64: string;
  /** Never set: it only carries the type. */
  exports?: Exports;
}

type Column = Float64Array | Float32Array | Uint32Array | Int32Array | Uint16Array | Uint8Array;

interface ColumnType<Of extends Column> {
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): Of;
  BYTES_PER_ELEMENT: number;
}

/** The part of the runtime's `WebAssembly` that is used here. Node's own types leave it out. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: unknown };
  Memory: new (limits: object) => { buffer: ArrayBufferLike; grow(pages: number): number };
};

const PAGE = 65_536;
const MOST_PAGES = 65_536;
/** Bytes in a vector. Each array starts on one, and has one to spare at its end for a last read to run into. */
const VECTOR = 16;

const modules = new WeakMap<KernelCode<unknown>, object>();

/**
 * WebAssembly functions with a memory of their own, which goes when the kernel and all its arrays are garbage. The
 * memory is a shared one only because that leaves its arrays usable when it grows. Store or keep a `slice()` of them.
 */
export class Kernel<Exports> {
  readonly run: Exports;
  readonly #memory = new WebAssembly.Memory({ initial: 1, maximum: MOST_PAGES, shared: true });
  #buffer = this.#memory.buffer;
  /** The first page holds the code's own constants and scratch. */
  #used = PAGE;
  /** V8 counts no shared memory when it decides to collect garbage. It counts these, which are never touched. */
  readonly #ballast: ArrayBuffer[] = [];

  constructor(code: KernelCode<Exports>) {
    const module = modules.get(code) ?? new WebAssembly.Module(Buffer.from(code.base64, "base64"));
    modules.set(code, module);
    this.run = new WebAssembly.Instance(module, { env: { memory: this.#memory } }).exports as Exports;
  }

  /** Zeros. Nothing is freed on its own, so make an array once and use it again. */
  make<Of extends Column>(Type: ColumnType<Of>, length: number): Of {
    const at = this.reserve(length * Type.BYTES_PER_ELEMENT);
    return new Type(this.#buffer, at, length);
  }

  copy<Of extends Column>(values: Of): Of {
    const copy = this.make(values.constructor as ColumnType<Of>, values.length);
    copy.set(values);
    return copy;
  }

  /** The address of some zeros that only the kernel will use. */
  reserve(bytes: number): number {
    const at = this.#used;
    const end = at + VECTOR * (Math.ceil(bytes / VECTOR) + 1);
    if (end > this.#buffer.byteLength) this.#grow(Math.ceil(end / PAGE));
    if (bytes >= 4 * PAGE) this.#ballast.push(new ArrayBuffer(bytes));
    this.#used = end;
    return at;
  }

  /** Pages cost nothing until they are written to, and growing is slow, so it takes more than it needs. */
  #grow(pages: number): void {
    if (pages > MOST_PAGES) throw new RangeError("this job needs more than the 4 GB that WebAssembly can address");
    this.#memory.grow(Math.min(MOST_PAGES, Math.ceil(1.5 * pages)) - this.#buffer.byteLength / PAGE);
    this.#buffer = this.#memory.buffer;
  }
}
