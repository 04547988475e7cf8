import type { ContentfulStatusCode } from 'hono/utils/http-status';
import type { ErrorReport } from '../../core/errors/fabric-error.ts';

const STATUS_OF_TYPE = new Map<string, ContentfulStatusCode>([
  ['unauthorized', 401],
  ['host_not_allowed', 403],
  ['origin_not_allowed', 403],
  ['not_found', 404],
  ['unknown_run', 404],
  ['method_not_allowed', 405],
  ['idempotency_conflict', 409],
  ['run_finished', 409],
  ['run_locked', 409],
  ['run_interrupted', 409],
  ['unfinished_run', 409],
  ['not_waiting', 409],
  ['already_answered', 409],
  ['not_offered', 409],
  ['body_too_large', 413],
  ['upload_too_large', 413],
  ['unsupported_media_type', 415],
  ['queue_full', 429],
  ['shutting_down', 503],
  ['disk_full', 507],
]);

export function statusOf({ category, details }: ErrorReport): ContentfulStatusCode {
  const known = STATUS_OF_TYPE.get(details[0]?.type ?? '');
  return known ?? (['usage', 'params', 'plan', 'data'].includes(category) ? 400 : 500);
}
