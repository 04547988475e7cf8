import { writeFileSync } from 'node:fs';
import { cataloguePage } from './generated/catalogue.ts';

writeFileSync(new URL('../docs/reference/catalogue.md', import.meta.url), cataloguePage());
console.log('Wrote docs/reference/catalogue.md');
