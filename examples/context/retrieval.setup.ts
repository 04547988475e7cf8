import { openMemory } from 'heddle/builder';
import { addHandbook } from './retrieval.ts';

const { passages } = await addHandbook(openMemory());
console.log(`The handbook has ${passages} passages.`);
