import type { BarView } from '../../protocol/kiosk.ts';

/** Outlasts the service worker, but not the browser. */
interface Session {
  kioskTab?: number;
  link?: string;
  /** The last request for the exam's site that has been met. */
  openedAt?: number | null;
}

const TRACES = {
  ...{ cache: true, cacheStorage: true, cookies: true, downloads: true, fileSystems: true, formData: true },
  ...{ history: true, indexedDB: true, localStorage: true, serviceWorkers: true },
};
const BLANK = /^(about:blank|chrome:\/\/new-?tab)/;

/** The browser's tabs: one for the kiosk, and the rest the exam's. Its methods must take turns. */
export class SeatBrowser {
  #session: Session = {};
  /** Whose exam the browser holds. It outlasts a reboot, so that the same candidate finds theirs as they left it. */
  #attempt: string | null = null;

  get holdsExam(): boolean {
    return this.#attempt !== null;
  }

  isKiosk(tab: number | undefined): boolean {
    return tab === this.#session.kioskTab;
  }

  async load(): Promise<void> {
    this.#session = await chrome.storage.session.get<Session>();
    this.#attempt = (await chrome.storage.local.get<{ attempt?: string | null }>()).attempt ?? null;
  }

  /** Without a link it waits for the agent. */
  async keepKiosk(link: string | undefined = this.#session.link): Promise<void> {
    const url = link ?? chrome.runtime.getURL('waiting.html');
    const tabs = await chrome.tabs.query({});
    const own = tabs.find(({ id }) => this.isKiosk(id));
    // With no tab yet, the browser is still starting. The address is checked, as "back" can leave the kiosk.
    if (tabs.length === 0 || (own?.pendingUrl ?? own?.url) === url) return;
    const tab = own ?? tabs.find(({ url, pendingUrl }) => BLANK.test(pendingUrl ?? url ?? ''));
    const active = !own && !this.holdsExam;
    const shown = await (tab?.id ? chrome.tabs.update(tab.id, { url }) : chrome.tabs.create({ url, active }));
    await this.#remember({ kioskTab: shown?.id, link });
  }

  async showKiosk(): Promise<void> {
    const tab = (await chrome.tabs.query({})).find(({ id }) => this.isKiosk(id));
    if (tab) await show(tab);
  }

  /** Only the agent's own word that the candidate has gone closes the exam. Its silence never does. */
  async follow({ exam, vacated }: BarView): Promise<void> {
    const attempt = exam?.attempt ?? null;
    if ((exam || vacated) && attempt !== this.#attempt) {
      if (this.holdsExam) await this.#wipe();
      await chrome.storage.local.set({ attempt });
      this.#attempt = attempt;
    }
    if (!exam?.url || exam.openedAt === null || exam.openedAt === this.#session.openedAt) return;
    const [tab] = (await this.#examTabs()).sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0));
    if (tab?.id && (await chrome.webNavigation.getFrame({ tabId: tab.id, frameId: 0 }))?.errorOccurred) {
      await chrome.tabs.reload(tab.id);
    }
    await show(tab ?? (await chrome.tabs.create({ url: exam.url })));
    await this.#remember({ openedAt: exam.openedAt });
  }

  /** Whether any tab but the kiosk's shows a site. */
  async showsSite(): Promise<boolean> {
    return (await this.#examTabs()).some(({ url = '' }) => /^https?:/.test(url));
  }

  async #examTabs(): Promise<chrome.tabs.Tab[]> {
    return (await chrome.tabs.query({})).filter(({ id }) => !this.isKiosk(id));
  }

  async #wipe(): Promise<void> {
    await this.showKiosk();
    for (const { id } of await this.#examTabs()) {
      // Closing alone would let the page ask "Leave this site?", and stay open on a no.
      const unloaded = await chrome.tabs.discard(id).catch(() => undefined);
      const tab = unloaded?.id ?? id;
      if (tab) await chrome.tabs.remove(tab);
    }
    await chrome.browsingData.remove({}, TRACES);
  }

  async #remember(changes: Session): Promise<void> {
    Object.assign(this.#session, changes);
    await chrome.storage.session.set(changes);
  }
}

async function show({ id, windowId }: chrome.tabs.Tab): Promise<void> {
  await chrome.tabs.update(id, { active: true });
  await chrome.windows.update(windowId, { focused: true });
}
