import { Store } from './store.js';

export type Params = Record<string, string | undefined>;

/** The page and its filters live in the URL's fragment, so that any view can be linked to. */
export const place = new Store(read());
addEventListener('hashchange', () => place.set(read()));

function read(): { page: string; params: Params } {
  const [, page, query] = /^#\/([^?]*)\??(.*)/s.exec(location.hash) ?? [];
  return { page: page || 'board', params: Object.fromEntries(new URLSearchParams(query)) };
}

export function hrefOf(page: string, params: Params = {}): string {
  const query = String(
    new URLSearchParams(Object.entries(params).filter((field): field is [string, string] => !!field[1])),
  );
  return `#/${page}${query && `?${query}`}`;
}

export const whyHref = (name: string) => hrefOf('why', { name });

/** Changes filters without adding a step to the history. */
export function setParams(params: Params): void {
  history.replaceState(null, '', hrefOf(place.value.page, { ...place.value.params, ...params }));
  place.set(read());
}
