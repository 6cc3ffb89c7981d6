import type * as z from 'zod';
import type { ROUTES } from '../server/api/routes.js';
import { Store } from './store.js';

export type Route = keyof typeof ROUTES;
export type Input<Name extends Route> = z.input<(typeof ROUTES)[Name]['input']>;
export type Output<Name extends Route> = z.input<(typeof ROUTES)[Name]['output']>;
export type Card = Output<'GET /api/cards/{id}'>;

/** Not a cookie: a browser would send that to every port of this host, and on other sites' requests too. */
const TOKEN = 'sluice-token';
const org = new URLSearchParams(location.search).get('org');

export const needsToken = new Store(false);
export const hasToken = () => localStorage.getItem(TOKEN) !== null;

export function setToken(token: string | null): void {
  if (token === null) localStorage.removeItem(TOKEN);
  else localStorage.setItem(TOKEN, token);
  location.reload();
}

/** Paths are relative, so that the page also works under a proxy's prefix. Throws unless the answer is a success. */
export async function request(path: string, query: object = {}, init: RequestInit = {}): Promise<Response> {
  const fields = Object.entries({ ...query, org }).filter(([, value]) => (value ?? '') !== '');
  const token = localStorage.getItem(TOKEN);
  const headers = { 'Content-Type': 'application/json', ...(token && { Authorization: `Bearer ${token}` }) };
  const url = `.${path}?${new URLSearchParams(fields.map(([name, value]) => [name, String(value)]))}`;
  const response = await fetch(url, { ...init, headers }).catch(() => {
    throw new Error('the server does not answer');
  });
  if (response.ok) return response;
  if (response.status === 401) needsToken.set(true);
  const problem: { error?: string } = await response.json().catch(() => ({}));
  throw new Error(problem.error ?? `the server answered ${response.status}`);
}

export async function call<Name extends Route>(route: Name, input: Input<Name>): Promise<Output<Name>> {
  const [method, pattern] = route.split(' ') as [string, string];
  const fields: Record<string, unknown> = { ...input };
  const path = pattern.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = encodeURIComponent(String(fields[name]));
    delete fields[name];
    return value;
  });
  const sent = method === 'GET' ? request(path, fields) : request(path, {}, { method, body: JSON.stringify(fields) });
  return (await sent).json();
}
