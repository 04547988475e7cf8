import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { nested, studio } from '../audit/programs.ts';
import { FABRIC, gapRun, LONG_FABRIC, longRun, markupRun, SCRIPT } from '../audit/report/runs.ts';
import { DESKTOP, launchChromium, overflowOf, PHONE } from '../support/browser.ts';
import { heddle } from '../support/cli.ts';
import { tempFolder } from '../support/files.ts';

let browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

/** Opens the built command's report of a run. `incidents` gathers requests, errors and policy violations. */
async function open(run, { files = FABRIC, ...options } = {}) {
  const cwd = tempFolder(files);
  await run(cwd);
  const written = await heddle(['report', 'last', '--json'], { cwd });
  const url = pathToFileURL(written.json().file).href;
  const page = await browser.newPage({ viewport: DESKTOP, offline: true, ...options });
  onTestFinished(() => page.close());
  const incidents = [];
  page.on('request', (request) => request.url() !== url && incidents.push(request.url()));
  page.on('console', (message) => incidents.push(message.text()));
  page.on('pageerror', (error) => incidents.push(error.message));
  await page.goto(url);
  const lit = async () => (await page.locator('.node.lit .title').allTextContents()).sort();
  return { page, incidents, lit };
}

test('clicking a number shows its lineage, and the page asks for nothing', async () => {
  const { page, incidents, lit } = await open(gapRun);

  // In R, mean(body_mass_g[species == "Gentoo"], na.rm = TRUE) is 5076.016.
  await page.getByRole('button', { name: '5,076' }).click();
  expect(await lit()).toEqual(['avg', 'keep', 'penguins.csv']);
  expect(await page.locator('.edge.lit').count()).toBe(2);
  expect(await page.locator('#panel .value').innerText()).toMatch(/^5076\.016\d+$/);
  expect(await page.locator('#panel .cited').innerText()).toBe('5,076');
  expect(await page.locator('#panel .trail').innerText()).toMatch(
    /aggregate 1\.\d\.\d[^]*species == "Gentoo"[^]*penguins\.csv[^]*SHA-256 [0-9a-f]{64}/,
  );

  // 124 of the birds live on Dream.
  await page.locator('#answer table').getByRole('button', { name: '124' }).click();
  expect(await lit()).toEqual(['isles', 'penguins.csv']);
  expect(await page.locator('#panel tr:has(.cited)').innerText()).toMatch(/Dream\s+124/);
  expect(await page.locator('.chart img').evaluate((image) => image.naturalWidth)).toBe(320);
  expect(incidents).toEqual([]);
});

test('the keyboard reaches each number, enters the panel and leaves it', async () => {
  const { page, lit } = await open(gapRun);
  const focused = () => page.evaluate('document.activeElement.id || document.activeElement.dataset.claim');

  for (let presses = 0; presses < 3; presses++) await page.keyboard.press('Tab');
  expect(await lit()).toEqual(['avg', 'avg', 'gap', 'keep', 'keep', 'penguins.csv']);
  await page.keyboard.press('Enter');
  expect(await focused()).toBe('panel');
  await page.keyboard.press('Escape');
  expect(await focused()).toBe('1');
  expect(await lit()).toEqual([]);
  expect(await page.locator('#panel').isHidden()).toBe(true);
});

test('markup stays text even without the policy', async () => {
  const { page, incidents } = await open(markupRun, { bypassCSP: true });
  await page.locator('.claim').last().click();

  expect(await page.title()).toContain(SCRIPT);
  expect(await page.locator('script').count()).toBe(1);
  expect(await page.locator('img, a:not([href^="#"])').count()).toBe(0);
  for (const place of ['h1', '.prose p', '.prose th', '.prose td', '.repair pre', '#panel table'])
    expect(await page.locator(place).first().textContent()).toContain(SCRIPT);
  expect(await page.locator('#panel .trail').innerText()).toContain('<img src=x onerror=alert()>.csv');
  expect(incidents).toEqual([]);
});

test.each([
  ['a usual run', gapRun, FABRIC],
  ['long words', markupRun, FABRIC],
  ['400 steps', longRun, LONG_FABRIC],
])('a phone never scrolls sideways, or hides the chosen number: %s', async (_, run, files) => {
  const { page, incidents } = await open(run, { files, viewport: PHONE });
  await page.evaluate('document.querySelectorAll("details").forEach((entry) => (entry.open = true))');
  const claim = page.locator('.claim').last();
  await claim.click();

  expect(await overflowOf(page)).toBe(0);
  expect(await page.locator('#panel').evaluate((panel) => panel.scrollWidth - panel.clientWidth)).toBe(0);
  const [number, sheet] = [await claim.boundingBox(), await page.locator('#panel').boundingBox()];
  expect(number.y + number.height).toBeLessThan(sheet.y);
  expect(incidents).toEqual([]);
});

test('--out names the file, and a place that cannot be written is a usage error', async () => {
  const cwd = tempFolder(FABRIC);
  await gapRun(cwd);

  expect((await heddle(['report', 'last', '--out', 'sent/gap.html'], { cwd })).status).toBe(0);
  expect(existsSync(join(cwd, 'sent/gap.html'))).toBe(true);
  const refused = await heddle(['report', 'last', '--out', 'sent'], { cwd });
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('cannot be written') });
});

test("a workflow's number lights one box for all the iterations of a step", async () => {
  const run = (cwd) => studio({}, cwd).run(nested(), { payload: { sizes: [1, 2, 3] } });
  const { page, incidents, lit } = await open(run, { files: {} });
  await page.locator('.claim').first().click();
  expect(await lit()).toEqual(['grown[*]', 'half', 'sizes', 'squares[*]', 'summary', 'total']);
  expect(incidents).toEqual([]);
});
