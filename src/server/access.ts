import { hash, timingSafeEqual } from 'node:crypto';
import { BlockList, isIP } from 'node:net';
import type { MiddlewareHandler } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { UsageError } from '../runtime/errors.js';

const LEAST_TOKEN_LENGTH = 16;
const MAKE_ONE = 'set SLUICE_TOKEN to a secret, such as the output of: openssl rand -hex 24';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

/** By its spelling alone. What a name resolves to is up to whoever owns the name. */
function isLoopback(host: string): boolean {
  const address = host.replace(/^\[(.*)\]$/, '$1');
  const version = isIP(address);
  return version === 0
    ? address.toLowerCase() === 'localhost'
    : LOOPBACK.check(address, version === 4 ? 'ipv4' : 'ipv6');
}

export function checkAddress(host: string, token: string | null): void {
  if (token === null) {
    if (!isLoopback(host)) throw new UsageError(`other machines could reach ${host}, so it needs a token: ${MAKE_ONE}`);
  } else if (token.length < LEAST_TOKEN_LENGTH || !/^[!-~]+$/.test(token)) {
    throw new UsageError(`a token needs ${LEAST_TOKEN_LENGTH} or more ASCII characters and no spaces: ${MAKE_ONE}`);
  }
}

/** Lets in only the user and their programs: never another site's page, though it runs in the user's browser. */
export function guard(token: string | null): MiddlewareHandler {
  const digestOf = (text: string) => hash('sha256', text, 'buffer');
  const expected = token === null ? null : digestOf(token);
  return async ({ req, header }, next) => {
    const { hostname, host } = new URL(req.url);
    if (isCrossOrigin(req.header('sec-fetch-site'), req.header('origin'), host))
      throw new HTTPException(403, { message: 'requests from other sites are refused' });
    if (expected) {
      const given = /^Bearer +(.+)$/i.exec(req.header('authorization') ?? '')?.[1] ?? '';
      if (!timingSafeEqual(digestOf(given), expected)) {
        header('WWW-Authenticate', 'Bearer');
        throw new HTTPException(401, { message: 'send the token in the header Authorization: Bearer TOKEN' });
      }
    } else if (!isLoopback(hostname)) {
      // A site can point its own name at this machine, and the browser then takes this server for that site.
      throw new HTTPException(403, { message: 'without a token, only localhost and loopback addresses are served' });
    }
    await next();
  };
}

/** The browser's own word holds behind a proxy that changes Host. It gives none over plain HTTP to other machines. */
function isCrossOrigin(site: string | undefined, origin: string | undefined, host: string): boolean {
  if (site !== undefined) return site !== 'same-origin' && site !== 'none';
  return origin !== undefined && !(URL.canParse(origin) && new URL(origin).host === host);
}
