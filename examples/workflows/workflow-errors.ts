import { tool, workflow, z } from 'heddle/builder';

const reserve = tool({ name: 'reserve', input: z.string(), run: (what) => `${what} reserved` });
const release = tool({ name: 'release', input: z.string(), run: (booking) => `No longer: ${booking}` });

const findTutor = tool({
  name: 'find_tutor',
  input: z.string(),
  run: (day) => {
    if (day === 'Sunday') throw new Error('No tutor works on Sunday.');
    return 'Mirela';
  },
});

const planClass = (onError: 'rollback' | 'partial' | 'fail') =>
  workflow({ name: `class-${onError}`, payload: z.object({ day: z.string() }), onError })
    .step(
      'room',
      reserve.with((s) => `${s.payload.day}'s room`),
      { compensate: release },
    )
    .step(
      'kit',
      reserve.with((s) => `${s.payload.day}'s kit`),
      { compensate: release },
    )
    .step(
      'tutor',
      findTutor.with((s) => s.payload.day),
    )
    .step('notice', (s) => `${s.tutor} teaches on ${s.payload.day}.`)
    .build();

/** With no tutor, it releases the kit and then the room. */
export default planClass('rollback');

/** With no tutor, it keeps both bookings and gives them as its output. */
export const partial = planClass('partial');

/** With no tutor, it stops and undoes nothing. */
export const fail = planClass('fail');
