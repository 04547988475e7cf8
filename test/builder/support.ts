import { workflow } from 'heddle/builder';

/** A workflow of one step. */
export const only = (step, options = {}) =>
  workflow({ name: 'test', ...options })
    .step('main', step)
    .build();

/** Each problem that `build` throws, as `type at loc`. */
export function refusals(build) {
  try {
    build();
  } catch (error) {
    if (error.category !== 'spec') throw error;
    return error.details.map(({ type, loc }) => `${type} at ${loc.join('.')}`);
  }
  return [];
}

export const lastMessage = (request) => request.messages.at(-1).content;

export const boom = () => {
  throw new Error('It broke.');
};
