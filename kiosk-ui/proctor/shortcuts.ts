import type { ReactiveControllerHost } from 'lit';

const offKey = 'invigil-shortcuts-off';

/** Someone who dictates, or whose hands shake, must be able to stop single keys from giving verdicts. */
export const shortcutsAreOn = (): boolean => localStorage.getItem(offKey) === null;

export function switchShortcuts(on: boolean): void {
  if (on) localStorage.removeItem(offKey);
  else localStorage.setItem(offKey, '');
}

/** Single keys that work anywhere on the page, but for dialogs, while `host` is on it. Holding one down acts once. */
export function addShortcuts(host: ReactiveControllerHost, actions: Record<string, () => void>): void {
  const press = (event: KeyboardEvent): void => {
    const action = actions[event.key.toLowerCase()];
    if (!action || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.composedPath().some((target) => target instanceof HTMLDialogElement)) return;
    if (event.key !== 'Escape' && !shortcutsAreOn()) return;
    // Or the key that opens a dialog would be typed into it.
    event.preventDefault();
    action();
  };
  host.addController({
    hostConnected: () => window.addEventListener('keydown', press),
    hostDisconnected: () => window.removeEventListener('keydown', press),
  });
}
