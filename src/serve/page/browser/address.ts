const RUN_FRAGMENT = /^#\/runs\/([\w-]+)$/;

export function fragmentOf(runId: string): string {
  return `#/runs/${runId}`;
}

export function shownRunId(): string | undefined {
  return RUN_FRAGMENT.exec(location.hash)?.[1];
}
