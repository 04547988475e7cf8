import { each, workflow, z } from 'heddle/builder';

export function chainOf(steps) {
  let flow = workflow({ name: 'chain', payload: z.number() });
  for (let index = 0; index < steps; index++) flow = flow.step(`s${index}`, (s) => s.input + 1);
  return flow.build();
}

export function fanOut() {
  const merge = (s) => s.input.reduce((sum, value) => sum + value, 0);
  return workflow({ name: 'fan-out', payload: z.array(z.number()) })
    .step(
      'all',
      each(
        (s) => s.payload,
        (s) => s.item + 1,
        { merge },
      ),
    )
    .build();
}
