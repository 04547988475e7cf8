import { NumberWithholder } from './withhold-numbers.ts';

const THINKING = /^\s*<think>[^]*?(?:<\/think>\s*|$)/;

/** One reply on its way to a listener, less the reasoning that opens it. */
export class Draft {
  readonly #withholder: NumberWithholder | undefined;
  #written = '';
  #passedOn = 0;
  #isOver = false;

  constructor(
    reveal: 'all' | 'words',
    private readonly show: (text: string) => void,
  ) {
    this.#withholder = reveal === 'words' ? new NumberWithholder() : undefined;
  }

  add(piece: string): void {
    if (this.#isOver) return;
    this.#written += piece;
    if (!'<think>'.startsWith(this.#written.trimStart())) this.#passOn();
  }

  /** `whole` supplies what did not come in pieces, which is everything if the model cannot stream. */
  finish(whole: string): void {
    if (this.#isOver) return;
    this.#isOver = true;
    if (whole.startsWith(this.#written)) this.#written = whole;
    this.#passOn();
    this.#say(this.#withholder?.end() ?? '');
  }

  abandon(): void {
    this.#isOver = true;
  }

  #passOn(): void {
    const fresh = this.#written.replace(THINKING, '').slice(this.#passedOn);
    this.#passedOn += fresh.length;
    this.#say(this.#withholder?.push(fresh) ?? fresh);
  }

  #say(text: string): void {
    if (text) this.show(text);
  }
}
