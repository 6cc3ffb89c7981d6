import { Dialog } from './parts/dialog.js';

export function Help({ pageCount, onClose }: { pageCount: number; onClose(): void }) {
  const keys: [keys: string[], meaning: string][] = [
    [['j', '↓'], 'Next card'],
    [['k', '↑'], 'Previous card'],
    [['a'], 'Approve…'],
    [['x'], 'Kill…'],
    [['d'], 'Dismiss'],
    [['D'], 'Dismiss with a reason…'],
    [['u'], 'Undo, again and again'],
    [['s'], 'Select, to decide many'],
    [['S'], 'Select all that are listed'],
    [['Esc'], 'Select none'],
    [['o'], 'Open the link'],
    [['w'], 'Why is it here?'],
    [['n'], 'Show new cards'],
    [['/'], 'Search'],
    [[`1–${pageCount}`], 'Go to a page'],
    [['?'], 'This help'],
  ];
  return (
    <Dialog title="Keys" onClose={onClose}>
      <dl class="keys">
        {keys.map(([names, meaning]) => (
          <div key={meaning}>
            <dt>
              {names.map((name) => (
                <kbd key={name}>{name}</kbd>
              ))}
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
