import { byId } from '../../../audit/report/browser/dom.ts';
import { FabricError } from '../../../core/errors/fabric-error.ts';
import { fill, part, renderError } from './elements.ts';

const KEY = 'heddle-token';
const SENDABLE = /^[\x20-\x7e]+$/;
const REFUSED = FabricError.of('usage', {
  type: 'wrong_token',
  msg: 'The server did not accept that token.',
  hint: 'Give the HEDDLE_TOKEN that it was started with.',
});

let token = recall();
let asking: Promise<void> | undefined;

export function currentToken(): string | null {
  return token;
}

/** Hides the page until a token is given. All who need one meanwhile wait for the same answer. */
export function askForToken(): Promise<void> {
  asking ??= new Promise((resolve) => {
    const gate = byId('gate')!;
    const field = part<HTMLInputElement>(gate, 'input');
    const alert = part(gate, '[role=alert]');
    fill(alert, token !== null && renderError(REFUSED));
    showGate(true);
    field.focus();
    part(gate, 'form').onsubmit = (event): void => {
      event.preventDefault();
      const given = field.value.trim();
      field.value = '';
      if (!SENDABLE.test(given)) return fill(alert, renderError(REFUSED));
      keep(given);
      showGate(false);
      asking = undefined;
      resolve();
    };
  });
  return asking;
}

function showGate(isShown: boolean): void {
  byId('gate')!.hidden = !isShown;
  byId('app')!.hidden = isShown;
}

function recall(): string | null {
  try {
    return sessionStorage.getItem(KEY);
  } catch {
    return null;
  }
}

function keep(given: string): void {
  token = given;
  try {
    sessionStorage.setItem(KEY, given);
  } catch {
    // Where a browser allows no storage, the token lasts until a reload.
  }
}
