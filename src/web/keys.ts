import { useLayoutEffect } from 'preact/hooks';

/** Only these act again while held down. A held key must never decide card after card. */
const REPEATING = ['j', 'k', 'ArrowDown', 'ArrowUp'];
const TYPING = 'input:not([type=checkbox]), textarea, select';

/** Binds keys by `KeyboardEvent.key`, except while the user types or a dialog is open. */
export function useKeys(bindings: Record<string, () => void>): void {
  useLayoutEffect(() => {
    function press(event: KeyboardEvent): void {
      const act = bindings[event.key];
      if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
      if ((event.target as Element).matches(TYPING) || document.querySelector('dialog[open]')) return;
      event.preventDefault();
      if (!event.repeat || REPEATING.includes(event.key)) act();
    }
    document.addEventListener('keydown', press);
    return () => document.removeEventListener('keydown', press);
  });
}
