import { readFileSync } from 'node:fs';
import { scriptedReply, scriptedServer } from 'heddle/testing';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { FABRIC, SCRIPT } from '../audit/report/runs.ts';
import { DESKTOP, launchChromium, overflowOf, PHONE } from '../support/browser.ts';
import { penguinsCsv, tempFolder } from '../support/files.ts';
import { cliServer } from '../support/server.ts';

const TOKEN = 'a-token-for-this-test-only';
const WAIT_MS = 60_000;

const REFUND = `import { ask, tool, workflow, z } from 'heddle/builder';
const pay = tool({ name: 'pay', input: z.any(), approval: true, run: ({ amount }) => 'Paid ' + amount });
const terms = z.object({
  amount: z.number().positive(),
  by: z.enum(['card', 'cheque']),
  note: z.string().optional(),
});
export const refund = workflow({ name: 'refund' })
  .step('terms', ask('What should we refund?', { answer: terms }))
  .step('payment', pay)
  .build();`;

let browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

/** `incidents` gathers requests to elsewhere, errors and policy violations. */
async function open(url, options = {}) {
  const page = await browser.newPage({ viewport: DESKTOP, ...options });
  page.setDefaultTimeout(WAIT_MS);
  onTestFinished(() => page.close());
  const incidents = [];
  const own = `${new URL(url).origin}/`;
  page.on('request', (request) => request.url().startsWith(own) || incidents.push(request.url()));
  page.on('console', (message) => incidents.push(message.text()));
  page.on('pageerror', (error) => incidents.push(error.message));
  await page.goto(url);
  const button = (name) => page.getByRole('button', { name, exact: true });
  const shows = (text, place = '#view') => page.locator(place).getByText(text).first().waitFor();
  const submit = async (question) => {
    await page.locator('#question').fill(question);
    await page.keyboard.press('Enter');
  };
  return { page, incidents, button, shows, submit };
}

async function withModel(replies, env = {}) {
  const model = await scriptedServer(replies);
  onTestFinished(() => model.close());
  const cwd = tempFolder({ ...FABRIC, 'fabric.md': '---\nroot: analyst\n---\n' });
  return cliServer([], { cwd, env: { HEDDLE_BASE_URL: model.url, ...env } });
}

test('upload, ask, click a number, see its lineage, follow up and browse', async () => {
  const server = await cliServer([], { cwd: tempFolder({}) });
  const { page, incidents, button, shows, submit } = await open(server.url);
  await shows('No model is connected, so rules answer.');
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button('Choose files').click()]);
  await chooser.setFiles(penguinsCsv);
  await submit('Mean body mass by species');

  // In R, mean(body_mass_g[species == "Gentoo"], na.rm = TRUE) is 5076.016.
  await button('5,076').first().click();
  const first = page.url();
  expect(await page.locator('#panel .value').innerText()).toMatch(/^5076\.016\d+$/);
  expect(await page.locator('.node.lit').count()).toBe(2);
  expect(await page.locator('#panel .trail').innerText()).toMatch(
    /aggregate[^]*penguins\.csv[^]*SHA-256 \w{64}/,
  );
  await page.locator('#panel').getByRole('link', { name: 'penguins.csv' }).click();
  expect(page.url()).toBe(first);

  await button('Verify').click();
  await shows('bit for bit', '.outcome');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button('Download the report').click(),
  ]);
  const report = await server.send(`/runs/${first.split('/').at(-1)}/report`);
  expect(readFileSync(await download.path(), 'utf8')).toBe(await report.text());

  await shows('It keeps penguins.csv.');
  await button('Follow up').click();
  await page.keyboard.type('Histogram of body mass\n');
  await page.locator('.chart img').evaluate((image) => image.decode());
  const questions = ['Mean body mass by species', 'Histogram of body mass'];
  expect(await page.locator('.turns a').allTextContents()).toEqual(questions);

  await page.goBack();
  await button('5,076').first().waitFor();
  await page.reload();
  await button('5,076').first().waitFor();
  await shows(questions[0], '#runs [aria-current]');
  await page.locator('#runs').getByRole('link', { name: questions[1] }).click();
  await shows(questions[1], 'h1');
  expect(await page.evaluate('document.activeElement.tagName')).toBe('H1');
  expect(incidents).toEqual([]);

  const policy = (await server.send('/')).headers.get('content-security-policy');
  expect(policy.replace(/sha256-[^']+/g, 'HASH')).toBe(
    "default-src 'none'; script-src 'HASH'; style-src 'HASH'; img-src data:; base-uri 'none'; " +
      "form-action 'none'; connect-src 'self'; frame-ancestors 'none'",
  );
});

test('a pause is answered on a phone, and a wrong answer is explained', async () => {
  const server = await cliServer(['--workflow', 'flows.ts'], { cwd: tempFolder({ 'flows.ts': REFUND }) });
  const { body } = await server.post('/runs', { target: 'refund' });
  const { page, button, shows } = await open(`${server.url}/#/runs/${body.run_id}`, { viewport: PHONE });
  await page.getByRole('spinbutton', { name: 'amount' }).fill('-5');
  await page.getByRole('combobox', { name: 'by' }).selectOption({ label: 'cheque' });
  await button('Answer').click();
  await shows('amount', '.reply [role=alert]');
  expect(await overflowOf(page)).toBe(0);

  await page.getByRole('spinbutton', { name: 'amount' }).fill('250');
  await button('Answer').click();
  await page.getByRole('textbox', { name: 'Reason' }).press('Enter');
  expect(await page.locator('.reply[aria-busy]').count()).toBe(0);
  await button('Approve').click();
  await shows('Paid 250', '#answer');

  await button('Runs').click();
  await shows('refund', '#runs');
  expect(await overflowOf(page)).toBe(0);
});

test('errors show their message and their hint', async () => {
  const server = await cliServer([], { cwd: tempFolder({}) });
  const { page, shows, submit } = await open(`${server.url}/#/runs/nothing`);
  await shows('unknown_run');
  await page.getByRole('link', { name: 'New question' }).click();
  await page.locator('[type=file]').setInputFiles(penguinsCsv);
  await submit('Mean wingspan by species');
  await shows('wingspan', '#errors');

  server.child.kill();
  await server.finished;
  await submit('Mean body mass');
  await shows('The server cannot be reached. Check that it is running');
  expect(await page.locator('#question').inputValue()).toBe('Mean body mass');
});

test('a token is asked for and stays out of addresses; steps arrive, and the run is cancelled', async () => {
  const plan = { objective: 'Count', steps: [{ id: 'all', component: 'preview' }] };
  const { url } = await withModel([plan, scriptedReply({ content: 'Late.', delay_ms: WAIT_MS })], {
    HEDDLE_TOKEN: TOKEN,
  });
  const { page, button, shows, submit } = await open(url);
  const addresses = [];
  page.on('request', (request) => addresses.push(request.url()));
  for (const token of ['wrong', TOKEN]) {
    if (token === TOKEN) await shows('did not accept that token', '#gate');
    await page.getByLabel('Token').fill(token);
    await page.keyboard.press('Enter');
  }
  await page.locator('[type=file]').setInputFiles(penguinsCsv);
  expect(await page.getByText('No model is connected').count()).toBe(0);
  await submit('What is here?');
  await shows('Writing the answer', '.progress .open');

  await page.reload();
  await shows('Writing the answer', '.progress .open');
  expect(await page.locator('.progress').innerText()).toMatch(
    /Reading penguins\.csv[^]*Planning[^]*Running preview/,
  );
  await button('Cancel the run').click();
  await shows('This run was cancelled');
  expect([...addresses, page.url()].join()).not.toContain(TOKEN);
});

test('markup in a dropped file, a column, a question and a reply stays text, even without the policy', async () => {
  const name = '<img src=x onerror=alert()>.csv';
  const plan = { objective: SCRIPT, steps: [{ id: 'all', component: 'filter', params: { where: 'n > 0' } }] };
  const { url } = await withModel([plan, `${SCRIPT} <img src=y>\n\n{{all.data | table}}`]);
  const { page, incidents, shows, submit } = await open(url, { bypassCSP: true });
  await page.evaluate((name) => {
    const dataTransfer = new globalThis.DataTransfer();
    dataTransfer.items.add(new File(['<img src=z>,n\n</template><h1>,2\n'], name));
    globalThis.dispatchEvent(new globalThis.DragEvent('drop', { dataTransfer }));
  }, name);
  await shows(name, '.files');
  await submit(`</title>${SCRIPT}`);
  await page.locator('.claim').last().click();

  for (const place of ['#view h1', '#runs', '.prose']) await shows(SCRIPT, place);
  for (const place of ['#panel .trail', '#follow-up']) await shows(name, place);
  await shows('<img src=z>', '.prose th');
  expect(await page.locator('script').count()).toBe(1);
  expect(await page.locator('img').count()).toBe(0);
  expect(incidents).toEqual([]);
});
