import { scriptedReply } from 'heddle/testing';

const call = (name, args = {}) => scriptedReply({ tool_calls: [{ name, arguments: args }] });
const delegateTo = (agent) => ({
  delegations: [{ id: 'work', agent, instruction: 'Review the code in src/' }],
});
const means = (more = {}) => ({
  id: 'means',
  component: 'aggregate',
  params: { by: ['species'], measures: { mass: 'mean(body_mass_g)' } },
  ...more,
});

/** What stands in for a model in a block that is marked `scripted=NAME`. Every reply must be used. */
export const REPLIES = {
  anova: [
    {
      objective: 'Compare body mass by species',
      steps: [{ id: 'fit', component: 'anova', params: { response: 'body_mass_g', factors: ['species'] } }],
    },
    'Gentoo penguins average {{fit.result.group_means.Gentoo}} g.',
  ],
  'follow-up': [
    { objective: 'Mean body mass by species', steps: [means()] },
    'The species differ in mean body mass.',
    {
      objective: 'Mean body mass of females by species',
      steps: [
        { id: 'females', component: 'filter', params: { where: 'sex == "FEMALE"' } },
        means({ inputs: { data: 'females.data' } }),
      ],
    },
    'There are {{females.result.n_rows}} females.',
  ],
  nest: [call('nest_status', { nest: 'A7' }), 'It has eggs.'],
  order: [call('find_order'), 'It is on the van.'],
  review: [
    delegateTo('pair_programmer'),
    delegateTo('context_scout'),
    {
      objective: 'Review src',
      steps: [{ id: 'look', component: 'improve_code', params: { root: 'src', task: 'review' } }],
    },
    'The code was reviewed.',
    'The code was reviewed.',
  ],
  restock: ['Order kettles.'],
};
