import { useRef } from 'preact/hooks';
import { useKeys } from '../keys.js';
import { place, setParams } from '../place.js';

/** Edits the `search` of the URL. `/` goes to it, and Enter or Escape gives the keys back to the page. */
export function Search({ label }: { label: string }) {
  const input = useRef<HTMLInputElement>(null);
  useKeys({ '/': () => input.current?.select() });
  return (
    <input
      ref={input}
      type="search"
      class="search"
      aria-label={label}
      placeholder={label}
      maxLength={500}
      value={place.value.params.search ?? ''}
      onInput={({ currentTarget }) => setParams({ search: currentTarget.value })}
      onKeyDown={(event) => {
        if (event.isComposing || !['Enter', 'Escape', 'ArrowDown'].includes(event.key)) return;
        event.preventDefault();
        event.stopPropagation();
        event.currentTarget.blur();
      }}
    />
  );
}
