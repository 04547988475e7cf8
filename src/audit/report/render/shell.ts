import type { Assets } from '../assets.ts';
import { Html, markup } from './html.ts';

interface Shell {
  title: string;
  policy: readonly string[];
  assets: Assets;
  body: Html;
}

/** A whole document, which holds its own style and script. */
export function renderShell({ title, policy, assets, body }: Shell): string {
  return markup`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta name="color-scheme" content="light dark">
      <title>${title}</title>
      <link rel="icon" href="data:,">
      <style>${new Html(assets.style)}</style>
    </head>
    <body>
      ${body}
      <script>${new Html(assets.script)}</script>
    </body>
    </html>\n`.markup;
}
