import { keepPort, type ToPage } from './ports.ts';

const pair = crypto.getRandomValues(new Uint32Array(4)).join('-');
const root = document.documentElement;
const host = document.createElement('invigil-bar');
/** While it is modal, it keeps the keyboard from a covered exam. */
const modal = document.createElement('dialog');
/** A popover is above all that the page can stack, and unlike a dialog it leaves the focus where it is. */
const layer = document.createElement('div');
const frame = document.createElement('iframe');
let place: ToPage = null;

function style(element: HTMLElement, rules: string): void {
  element.style.cssText = rules.replaceAll(';', ' !important;');
}

function leaveRoom(): void {
  for (const edge of ['top', 'bottom']) {
    for (const property of [`margin-${edge}`, `scroll-padding-${edge}`]) {
      if (place?.edge === edge) root.style.setProperty(property, `${place.height}px`, 'important');
      else if (root.style.getPropertyPriority(property)) root.style.removeProperty(property);
    }
  }
}

function arrange(): void {
  leaveRoom();
  if (!place) {
    host.remove();
    return;
  }
  const { edge, height, fills } = place;
  style(host, 'all: initial; display: contents;');
  if (!host.isConnected) {
    // A dialog that has been taken out of its page is left open, but no longer modal.
    modal.close();
    root.append(host);
  }
  style(
    layer,
    `all: initial; position: fixed; left: 0; ${edge}: 0; width: 100%; height: ${fills ? '100%' : `${height}px`};`,
  );
  if (fills ? modal.matches(':modal') : layer.matches(':popover-open')) return;
  if (fills) {
    layer.hidePopover();
    modal.showModal();
    frame.focus();
  } else {
    modal.close();
    layer.showPopover();
  }
}

frame.src = chrome.runtime.getURL(`bar.html#${pair}`);
frame.title = 'Invigil';
// A frame is see-through only while its colour scheme is its page's.
style(frame, 'display: block; width: 100%; height: 100%; border: 0; color-scheme: dark;');
layer.popover = 'manual';
layer.append(frame);
style(modal, 'all: initial; position: fixed;');
modal.setAttribute('closedby', 'none');
modal.setAttribute('aria-label', 'Invigil');
modal.addEventListener('close', arrange);
modal.append(layer);
host.attachShadow({ mode: 'closed' }).append(modal);

// Sites that redraw their whole document would otherwise drop the bar.
new MutationObserver(() => place && !host.isConnected && arrange()).observe(root, { childList: true });
addEventListener(
  'keydown',
  ({ isTrusted, altKey, shiftKey, code }) => isTrusted && altKey && shiftKey && code === 'KeyB' && frame.focus(),
  true,
);
keepPort<ToPage>('page', pair, (told) => {
  if (JSON.stringify(told) === JSON.stringify(place)) return;
  place = told;
  arrange();
});
