import { loadAssets, policyFor, type BrowserCode } from '../../audit/report/assets.ts';
import { markup, type Html } from '../../audit/report/render/html.ts';
import { renderShell } from '../../audit/report/render/shell.ts';

export const PAGE_CODE: BrowserCode = {
  folder: 'src/serve/page/browser',
  styleSheet: 'styles/page.css',
  builtFile: 'page-assets.json',
};

export interface Page {
  html: string;
  policy: string;
}

interface Setting {
  needsToken: boolean;
  hasModel: boolean;
}

export async function pageOf(setting: Setting): Promise<Page> {
  const assets = await loadAssets(PAGE_CODE);
  const policy = [...policyFor(assets), "connect-src 'self'"];
  return {
    html: renderShell({ title: 'Heddle', policy, assets, body: renderFrame(setting) }),
    // Only a header can forbid framing.
    policy: [...policy, "frame-ancestors 'none'"].join('; '),
  };
}

function renderFrame({ needsToken, hasModel }: Setting): Html {
  return markup`<div id="app"${needsToken && markup` data-needs-token`}${hasModel && markup` data-has-model`} hidden>
      <button type="button" id="skip" class="button">Skip to the content</button>
      <header id="bar">
        <a class="brand" href="#/">Heddle</a>
        <button type="button" id="toggle-runs" class="button" aria-expanded="false" aria-controls="runs">Runs</button>
        <a class="button" href="#/">New question</a>
      </header>
      <nav id="runs" aria-labelledby="runs-title">
        <h2 id="runs-title">Runs</h2>
        <div id="run-list"></div>
        <button type="button" id="older" class="button" hidden>Older runs</button>
      </nav>
      <main id="view" class="report"></main>
    </div>
    <main id="gate" class="lone" hidden>
      <p class="brand">Heddle</p>
      <h1>This server needs a token</h1>
      <p class="quiet">Whoever started it has the token. It is kept in this tab only, and never put in an address.</p>
      <form>
        <label class="field">Token <input id="token" type="password" autocomplete="off" required></label>
        <button class="button primary">Continue</button>
      </form>
      <div role="alert"></div>
    </main>
    <p id="news" class="unseen" role="status"></p>
    <noscript><p class="lone">This page needs JavaScript. The API is described at /openapi.json.</p></noscript>`;
}
