import { useEffect, useState } from 'preact/hooks';
import { needsToken } from './api.js';
import { BoardPage } from './board/page.js';
import { Header } from './header.js';
import { Help } from './help.js';
import { useKeys } from './keys.js';
import { MapPage } from './map/page.js';
import { FunnelPage } from './pages/funnel.js';
import { KillsPage } from './pages/kills.js';
import { SignIn } from './pages/sign-in.js';
import { SourcesPage } from './pages/sources.js';
import { WhyPage } from './pages/why.js';
import { Toast } from './parts/toast.js';
import { hrefOf, place } from './place.js';
import { useStore } from './store.js';

const PAGES = [
  { name: 'board', title: 'Board', View: BoardPage },
  { name: 'funnel', title: 'Funnel', View: FunnelPage },
  { name: 'sources', title: 'Sources', View: SourcesPage },
  { name: 'map', title: 'Map', View: MapPage },
  { name: 'kills', title: 'Kills', View: KillsPage },
  { name: 'why', title: 'Why', View: WhyPage },
] as const;

export function App() {
  const { page, params } = useStore(place);
  const [isHelping, setHelping] = useState(false);
  const { name, title, View } = PAGES.find((each) => each.name === page) ?? PAGES[0];
  useEffect(() => {
    document.title = `${title} · Sluice`;
  }, [title]);
  useKeys({
    '?': () => setHelping(true),
    ...Object.fromEntries(PAGES.map((each, index) => [index + 1, () => location.assign(hrefOf(each.name))])),
  });
  if (useStore(needsToken)) return <SignIn />;
  return (
    <>
      <Header pages={PAGES} current={name} onHelp={() => setHelping(true)} />
      <main key={name}>
        <View params={params} />
      </main>
      <Toast />
      {isHelping && <Help pageCount={PAGES.length} onClose={() => setHelping(false)} />}
    </>
  );
}
