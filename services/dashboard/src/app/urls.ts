// A path holds only ids. Names go in the query, where a slash, a per cent sign or two dots mean nothing.
import { useMemo } from "react";
import { navigate, useSearch } from "wouter/use-browser-location";

export { navigate };

type Params = Record<string, string | number | null | undefined>;

function withParams(path: string, params: Params = {}): string {
  const given = Object.entries(params).flatMap(([name, value]) =>
    (value ?? "") === "" ? [] : [[name, String(value)]],
  );
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

export const urls = {
  shots: (filter?: Params) => withParams("/", filter),
  run: (id: string, tab?: string, params?: Params) => withParams(`/ui/runs/${id}${tab ? `/${tab}` : ""}`, params),
  entry: (kind: "rigs" | "library", params?: Params) => withParams(`/ui/${kind}`, params),
  /** With a library asset's name, version and show, to open that recipe. */
  characters: (params?: Params) => withParams("/ui/characters", params),
  batches: () => "/ui/batches",
  batch: (id: string, tab?: string) => `/ui/batches/${id}${tab ? `/${tab}` : ""}`,
  catalogs: () => "/ui/catalogs",
  /** By the id of one of its runs. */
  catalog: (id: string, tab?: string, params?: Params) =>
    withParams(`/ui/catalogs/${id}${tab ? `/${tab}` : ""}`, params),
  workers: () => "/ui/workers",
  /** With a run, to edit its spec. */
  submit: (run?: string) => withParams("/ui/submit", { run }),
};

/** Changes the query without adding to the history. An empty value takes its parameter away. */
function setUrlState(changes: Params): void {
  const current = Object.fromEntries(new URLSearchParams(location.search));
  navigate(withParams(location.pathname, { ...current, ...changes }), { replace: true });
}

/** A view's state, kept in the URL's query so that a link or a reload finds it again. */
export function useUrlState(): [Partial<Record<string, string>>, typeof setUrlState] {
  // The router's own hook decodes the query once too often.
  const search = useSearch();
  return [useMemo(() => Object.fromEntries(new URLSearchParams(search)), [search]), setUrlState];
}
