/** The hub's refusal, in words fit to show. `status` is 0 when it did not answer. */
export class Refused extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Past this, a request counts as unanswered, so that no button stays busy for ever. */
const timeoutMs = 60_000;
/** The frame asks for the session every few seconds, and so notices a hub that has hung. */
const pulseTimeoutMs = 10_000;
const uploadTimeoutMs = 600_000;

async function send(method: string, path: string, body?: unknown): Promise<Response> {
  const request =
    body instanceof File
      ? { method, body, signal: AbortSignal.timeout(uploadTimeoutMs) }
      : {
          method,
          body: JSON.stringify(body),
          signal: AbortSignal.timeout(method === 'GET' && path === '/session' ? pulseTimeoutMs : timeoutMs),
        };
  const response = await fetch(`/api${path}`, request).catch(() => null);
  if (!response) throw new Refused(0, 'The hub does not answer. Check that it is running.');
  if (!response.ok) throw new Refused(response.status, (await response.json()).error);
  return response;
}

export async function call<Answer = null>(method: string, path: string, body?: unknown): Promise<Answer> {
  const response = await send(method, path, body);
  return response.status === 204 ? (null as Answer) : response.json();
}

/** Checks the size first: a browser that is refused in mid-upload reports only a broken connection. */
export async function upload<Answer>(
  path: string,
  file: File,
  limitBytes: number,
  query: object = {},
): Promise<Answer> {
  if (file.size > limitBytes)
    throw new Refused(413, `"${file.name}" is over ${limitBytes / 2 ** 20} MB. Import it in parts.`);
  return call('POST', `${path}?${new URLSearchParams({ ...query, file: file.name })}`, file);
}

/** A file in this page's memory. Release it with `URL.revokeObjectURL`. */
export async function fetchFile(method: string, path: string, body?: unknown): Promise<string> {
  return URL.createObjectURL(await (await send(method, path, body)).blob());
}

export async function download(name: string, path: string, body?: unknown): Promise<void> {
  const href = await fetchFile('POST', path, body);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
