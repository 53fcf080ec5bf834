import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { getCookie, setCookie } from 'hono/cookie';
import { html } from 'hono/html';
import { secureHeaders } from 'hono/secure-headers';

export interface ExamSite {
  readonly url: string;
  readonly quizPassword: string;
  close(): Promise<void>;
}

const QUIZ_PASSWORD = 'median-42';
const COOKIE = 'practice-exam';
const QUESTIONS = [
  ['What is the median of 2, 3, 3, 8 and 14?', '3', '6', '8'],
  ['A fair coin is tossed twice. How likely are two heads?', '1/2', '1/3', '1/4'],
  ['Which of these does one extreme value move most?', 'The mean', 'The median', 'The mode'],
];
const STYLES = `
  body { margin: 0; background: #f4f5f7; color: #1d2530; font: 16px/1.5 system-ui, sans-serif; }
  header { padding: 14px 32px; background: #5b2a4a; color: #fff; font-weight: 600; }
  main { max-width: 720px; margin: 24px auto; padding: 0 16px; }
  fieldset { margin: 0 0 16px; padding: 16px 20px; border: 1px solid #cfd4dc; border-radius: 6px; background: #fff; }
  legend { float: left; width: 100%; margin-bottom: 8px; padding: 0; font-weight: 600; }
  label { display: block; clear: both; padding: 4px 0; }
  input, button { font: inherit; }
  button { padding: 8px 20px; border: 0; border-radius: 6px; background: #5b2a4a; color: #fff; }
  [role='alert'] { color: #a11; }`;
/** As real platforms do, it keeps a draft in the browser and asks before the page is left. */
const SCRIPT = `
  const form = document.forms[0];
  const warn = (event) => event.preventDefault();
  for (const [name, value] of Object.entries(localStorage)) if (form.elements[name]) form.elements[name].value = value;
  form.addEventListener('change', ({ target }) => {
    localStorage.setItem(target.name, target.value);
    addEventListener('beforeunload', warn);
  });
  form.addEventListener('submit', () => removeEventListener('beforeunload', warn));`;

type Markup = ReturnType<typeof html>;

function page(body: Markup): Markup {
  return html`<!doctype html><html lang="en"><meta charset="utf-8" /><title>Practice exam</title>
    <link rel="stylesheet" href="/site.css" /><header>Practice exam platform</header><main>${body}</main></html>`;
}

function gate(refused: boolean): Markup {
  return page(html`<h1>Practice quiz</h1>
    <form method="post" action="/start"><fieldset>
      <legend>This quiz needs the password from the exam bar.</legend>
      <label>Password <input name="password" autocomplete="off" required autofocus /></label>
      ${refused ? html`<p role="alert">That is not the password.</p>` : ''}
    </fieldset><button>Start the quiz</button></form>`);
}

function quiz(): Markup {
  const questions = QUESTIONS.map(
    ([question, ...answers], index) => html`<fieldset><legend>${index + 1}. ${question}</legend>
      ${answers.map((answer) => html`<label><input type="radio" name="q${index}" value="${answer}" /> ${answer}</label>`)}
    </fieldset>`,
  );
  return page(html`<h1>Questions</h1><form method="post" action="/submit">${questions}<button>Submit answers</button></form>
    <script src="/quiz.js"></script>`);
}

/** A stand-in for an exam platform, on this machine alone. Like the real ones it forbids framing. It marks nothing. */
export async function serveExamSite(port = 0): Promise<ExamSite> {
  const sessions = new Set<string>();
  const app = new Hono();
  const [self, none] = [["'self'"], ["'none'"]];
  const contentSecurityPolicy = { defaultSrc: self, frameSrc: none, frameAncestors: none };
  app.use(secureHeaders({ strictTransportSecurity: false, xFrameOptions: 'DENY', contentSecurityPolicy }));
  app.get('/site.css', ({ body }) => body(STYLES, 200, { 'Content-Type': 'text/css' }));
  app.get('/quiz.js', ({ body }) => body(SCRIPT, 200, { 'Content-Type': 'text/javascript' }));
  app.get('/', (context) => context.html(sessions.has(getCookie(context, COOKIE) ?? '') ? quiz() : gate(false)));
  app.post('/start', bodyLimit({ maxSize: 1024 }), async (context) => {
    if ((await context.req.parseBody()).password !== QUIZ_PASSWORD) return context.html(gate(true), 403);
    const session = randomUUID();
    sessions.add(session);
    setCookie(context, COOKIE, session, { httpOnly: true, sameSite: 'Lax', maxAge: 86_400 });
    return context.redirect('/', 303);
  });
  app.post('/submit', (context) =>
    context.html(page(html`<h1>Submitted</h1><p>Now choose “Finish” in the exam bar.</p>`)),
  );

  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    // By name, so that a browser takes it for another site than the kiosk's.
    url: `http://localhost:${(server.address() as AddressInfo).port}/`,
    quizPassword: QUIZ_PASSWORD,
    async close(): Promise<void> {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
