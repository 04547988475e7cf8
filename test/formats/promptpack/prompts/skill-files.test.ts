import { expect, test } from 'vitest';
import { skillsUnder } from '../../../../src/formats/promptpack/prompts/skill-files.ts';

const folderWith = (count) => ({
  read: (path) => (path === 's/SKILL.md' ? '---\ndescription: Notes.\n---\nRead them.' : 'A note.'),
  list: (path) => (path === 's' ? Array.from({ length: count }, (_, index) => `${index}.md`) : undefined),
});

test("a skill's files are carried whole, or refused", () => {
  expect(skillsUnder(folderWith(40), 's')[0].files).toHaveLength(40);
  expect(() => skillsUnder(folderWith(41), 's')).toThrow('The skill has 41 text files');
});
