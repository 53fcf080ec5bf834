import type { ReactiveControllerHost } from 'lit';

/** Single keys that work anywhere on the page while `host` is on it. Holding a key down acts once. */
export function addShortcuts(host: ReactiveControllerHost, actions: Record<string, () => void>): void {
  const press = (event: KeyboardEvent): void => {
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    actions[event.key.toLowerCase()]?.();
  };
  host.addController({
    hostConnected: () => window.addEventListener('keydown', press),
    hostDisconnected: () => window.removeEventListener('keydown', press),
  });
}
