import { FabricError, type ErrorDetail } from 'heddle';

export function paramProblem(param: string, msg: string, hint?: string): ErrorDetail {
  return { loc: ['params', param], type: 'value_error', msg, hint };
}

/** Repeats at run time what `predict` checks, since it cannot see a value that a reference supplies. */
export function refuseProblems(found: Iterable<ErrorDetail>): void {
  const problems = [...found];
  if (problems.length > 0) throw new FabricError('params', problems[0]!.msg, problems);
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
