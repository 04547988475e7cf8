import type { ErrorDetail } from 'heddle';
import { refuseParams } from '../report/refuse-params.ts';

export function paramProblem(param: string, msg: string, hint?: string): ErrorDetail {
  return { loc: ['params', param], type: 'value_error', msg, hint };
}

export function refuseProblems(problems: Iterable<ErrorDetail>): void {
  refuseParams([...problems]);
}

/** Whether a reference has yet to supply some part of the params. */
function hasPending(param: unknown): boolean {
  if (typeof param === 'string') return param.trimStart().startsWith('{{');
  return typeof param === 'object' && param !== null && Object.values(param).some(hasPending);
}

/** A `predict` export that makes a check of the params alone, once they are all known. */
export function checkAhead<Params>(
  check: (params: Params) => Iterable<ErrorDetail>,
): (call: { params: Params }) => { problems: ErrorDetail[] } {
  return ({ params }) => ({ problems: hasPending(params) ? [] : [...check(params)] });
}
