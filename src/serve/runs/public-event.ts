import type { RunEvent } from '../../core/contracts/events.ts';
import type { Plan } from '../../core/contracts/plan.ts';
import { NumberWithholder } from '../../fabric/events/withhold-numbers.ts';

/** The event less any number in a model's own words. A refusal would otherwise quote the very number that it refused. */
export function publicEvent(event: RunEvent): RunEvent {
  switch (event.type) {
    case 'reply_rejected':
      return {
        ...event,
        problems: event.problems.map(({ loc, type, msg }) => ({ loc, type, msg: withoutDigits(msg) })),
      };
    case 'gate_decided':
      return { ...event, reason: withoutDigits(event.reason) };
    case 'plan_accepted':
      return { ...event, plan: publicPlan(event.plan) };
    default:
      return event;
  }
}

function publicPlan(plan: Plan): Plan {
  const steps = plan.steps.map((step) =>
    step.rationale ? { ...step, rationale: withoutNumbers(step.rationale) } : step,
  );
  return { ...plan, objective: withoutNumbers(plan.objective), steps };
}

function withoutNumbers(text: string): string {
  const withholder = new NumberWithholder();
  return withholder.push(text) + withholder.end();
}

/** A quotation may be cut anywhere, so that its numbers no longer read as such. */
function withoutDigits(text: string): string {
  return withoutNumbers(text).replace(/\p{N}+/gu, '…');
}
