import { own } from '../../../core/values/json.ts';
import type { Chart, RoutingRule } from '../schema.ts';

const DEFAULT_MAX_DEPTH = 5;

/** Who is asked, level by level, and what happens if none of them answers. */
export type Route = { levels: string[][]; last: 'surface_to_user' | 'fail' | 'return_best_effort' };

/** A sender's routes by topic, in lower case, and the route of any other question. */
export type Routes = { topics: [string, Route][]; other: Route };

export function routesOf(chart: Chart, sender: string): Routes {
  const named = [
    ...Object.keys(chart.structure.escalation?.topicRoutes ?? {}),
    ...rulesFor(chart, sender).flatMap(({ topics = [] }) => topics),
  ];
  const topics = [...new Set(named.map(topicKey))];
  return {
    topics: topics.map((topic) => [topic, routeOf(chart, sender, topic)]),
    other: routeOf(chart, sender, undefined),
  };
}

export function topicKey(topic: string): string {
  return topic.trim().toLowerCase();
}

function rulesFor({ structure }: Chart, sender: string): RoutingRule[] {
  return structure.routing.filter(
    ({ from, messageTypes = [] }) =>
      (from.includes(sender) || from.includes('*')) &&
      (messageTypes.length === 0 || messageTypes.includes('question')),
  );
}

/** Nobody is asked twice, and nobody is asked their own question. */
function routeOf(chart: Chart, sender: string, topic: string | undefined): Route {
  const { roles, escalation } = chart.structure;
  const { maxDepth = DEFAULT_MAX_DEPTH, onMaxDepth = 'surface_to_user' } = escalation ?? {};
  const seen = new Set([sender]);
  const levels: string[][] = [];
  let level = firstLevel(chart, sender, topic);
  while (level.length > 0 && levels.length < maxDepth) {
    levels.push(level);
    for (const role of level) seen.add(role);
    const above = level.flatMap((role) => own(roles, role)?.reportsTo ?? []);
    level = [...new Set(above)].filter((role) => !seen.has(role));
  }
  return { levels, last: levels.length === maxDepth ? onMaxDepth : 'surface_to_user' };
}

function firstLevel(chart: Chart, sender: string, topic: string | undefined): string[] {
  const { roles, escalation } = chart.structure;
  const { topicRoutes = {}, defaultBehavior = 'route_to_reports_to' } = escalation ?? {};
  const others = (names: readonly (string | undefined)[]): string[] =>
    [...new Set(names)].filter((name): name is string => !!name && name !== sender && !!own(roles, name));
  const isOnTopic = (name: string): boolean => topicKey(name) === topic;
  const byTopic = Object.entries(topicRoutes).flatMap(([name, role]) => (isOnTopic(name) ? [role] : []));
  const byRule = rulesFor(chart, sender)
    .filter(({ topics = [] }) => topics.length === 0 || topics.some(isOnTopic))
    .map(({ to, broadcast }) => others(to).slice(0, broadcast ? undefined : 1));
  const byDefault = {
    route_to_reports_to: [own(roles, sender)?.reportsTo],
    broadcast: Object.keys(roles),
    surface_to_user: [],
  }[defaultBehavior];
  return [others(byTopic).slice(0, 1), ...byRule, others(byDefault)].find((names) => names.length > 0) ?? [];
}
