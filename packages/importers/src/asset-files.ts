/** A file and the side files that it refers to. Importers read these and nothing else: never a path or a URL. */
export interface AssetFiles {
  /** The path of the main file among `files`. Its extension tells the format. */
  main: string;
  /** By relative path with forward slashes. A path is only a name, and may climb (`../textures/a.png`). */
  files: ReadonlyMap<string, Uint8Array>;
}
