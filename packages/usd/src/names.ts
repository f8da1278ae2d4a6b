import { sha256 } from "@crowdfarm/common";

// Users' names never become syntax or paths. One that is already plain stands as it is; any other gets a hash of
// itself, so it is the same in every run and no two meet.

const LONGEST_SLUG = 48;

function slug(name: string): string {
  const plain = name.normalize("NFKD").replace(/\p{M}/gu, "").replace(/\W/g, "_").slice(0, LONGEST_SLUG);
  return /^[A-Za-z_]/.test(plain) ? plain : `_${plain}`;
}

function hashOf(name: string): string {
  return sha256(name).slice(0, 8);
}

/** `reserved` matches names that are crowdfarm's or USD's own in that place. */
export function identifier(name: string, reserved?: RegExp): string {
  return /^[A-Za-z_]\w*$/.test(name) && !reserved?.test(name) ? name : `${slug(name)}_${hashOf(name)}`;
}

/** Safe on file systems that ignore case, and on Windows. */
export function folderName(name: string): string {
  const isPlain = /^[a-z][a-z\d_]{0,63}$/.test(name) && !/^(con|prn|aux|nul|com\d|lpt\d)$/.test(name);
  return isPlain ? name : `${slug(name).toLowerCase()}-${hashOf(name)}`;
}

/** For names from inside a file, which may repeat: readable, and numbered where they would meet. */
export function uniqueIdentifiers(names: string[], reserved: string[] = []): string[] {
  const taken = new Set(reserved);
  return names.map((name) => {
    let candidate = slug(name);
    for (let number = 2; taken.has(candidate); number++) candidate = `${slug(name)}_${number}`;
    taken.add(candidate);
    return candidate;
  });
}
