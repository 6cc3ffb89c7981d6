import { hasToken, setToken } from './api.js';
import { isOnline } from './live.js';
import { hrefOf } from './place.js';
import { useStore } from './store.js';
import { useQuery } from './use-query.js';

const THEME = 'sluice-theme';
const root = document.documentElement;
root.style.colorScheme = localStorage.getItem(THEME) ?? '';

/** Switching back to the system's theme follows the system again. */
function switchTheme(): void {
  const other = matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark';
  root.style.colorScheme = root.style.colorScheme === other ? '' : other;
  localStorage.setItem(THEME, root.style.colorScheme);
}

interface Props {
  pages: readonly { name: string; title: string }[];
  current: string;
  onHelp(): void;
}

export function Header({ pages, current, onHelp }: Props) {
  const online = useStore(isOnline);
  return (
    <header>
      <span class="brand">
        <img src="icon.svg" alt="" width="24" height="24" />
        Sluice
      </span>
      <nav aria-label="Pages">
        {pages.map(({ name, title }) => (
          <a key={name} href={hrefOf(name)} aria-current={name === current ? 'page' : undefined}>
            {title}
          </a>
        ))}
      </nav>
      <div class="tools">
        <span class={online ? 'pulse good' : 'pulse bad'}>{online ? 'Live' : 'Reconnecting…'}</span>
        <OrgPicker current={current} />
        <button type="button" class="quiet" onClick={switchTheme} aria-label="Switch between light and dark">
          <span class="half-moon" />
        </button>
        <button type="button" class="quiet wide-only" onClick={onHelp}>
          Keys <kbd>?</kbd>
        </button>
        {hasToken() && (
          <button type="button" class="quiet" onClick={() => setToken(null)}>
            Sign out
          </button>
        )}
      </div>
    </header>
  );
}

function OrgPicker({ current }: { current: string }) {
  const { data } = useQuery('GET /api/orgs', {});
  const orgs = data ? [...new Set([data.org, ...data.orgs])].sort() : [];
  if (orgs.length < 2) return null;
  // A new load, so that nothing of one org lingers in another's page.
  const open = (org: string) => location.assign(`?${new URLSearchParams({ org })}${hrefOf(current)}`);
  return (
    <select aria-label="Org" value={data?.org} onChange={({ currentTarget }) => open(currentTarget.value)}>
      {orgs.map((org) => (
        <option key={org} value={org}>
          {org}
        </option>
      ))}
    </select>
  );
}
