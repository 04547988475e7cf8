import { all } from '../../../audit/report/browser/dom.ts';
import { markup } from '../../../audit/report/render/html.ts';
import { composer, hasModel } from './composer.ts';
import { create, part } from './elements.ts';

/** Rules can answer each of these about any table. */
const EXAMPLES = ['Describe the data', 'Are there missing values?', 'Show the first 5 rows'];

const NO_MODEL = markup`<p class="note"><strong>No model is connected, so rules answer.</strong>
  They understand plain questions that name your columns, such as “mean price by region” or “what predicts sales”.
  For anything else, start the server with <code>HEDDLE_BASE_URL</code> and <code>HEDDLE_MODEL</code> set.</p>`;

export function homeView(signal: AbortSignal): HTMLElement {
  const view = create(markup`<div class="home">
    <h1>Ask a question of your data</h1>
    <p class="lede">Add a file, such as a CSV, an Excel workbook or Parquet, and ask in your own words.
      Code computes the answer, and you can click any number in it to see where it came from.</p>
    <ul class="examples" aria-label="Questions to try">
      ${EXAMPLES.map((text) => markup`<li><button type="button" class="button">${text}</button></li>`)}
    </ul>
    ${!hasModel() && NO_MODEL}
  </div>`);
  part(view, '.lede').after(
    composer({ label: 'Question', placeholder: 'What would you like to know?' }, signal),
  );
  const question = part<HTMLTextAreaElement>(view, 'textarea');
  for (const example of all('.examples button', view))
    example.onclick = (): void => {
      question.value = example.textContent;
      question.focus();
    };
  return view;
}
