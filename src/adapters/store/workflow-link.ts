import { existsSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { runFolder } from './home.ts';
import { readNote, writeNote } from './notes.ts';

// Loading a module runs it, so a journal, which may come from anyone, never says what to load.
// This note does. It is written only for a file that this home's user named, and no bundle holds it.

interface Places {
  home: string;
  cwd: string;
}

function linkFile(home: string, runId: string): string {
  return join(runFolder(home, runId), 'workflow.json');
}

export function linkWorkflow({ home, cwd }: Places, runId: string, file: string): void {
  const link = { from_home: relative(home, file), absolute: file, from_cwd: relative(cwd, file) };
  writeNote(linkFile(home, runId), link);
}

/** The module of a run's workflow, even if the project, or the home alone, has moved since. */
export function linkedWorkflow({ home, cwd }: Places, runId: string): string | undefined {
  try {
    const link = readNote<Record<string, string>>(linkFile(home, runId));
    return (
      link && [resolve(home, link.from_home!), link.absolute!, resolve(cwd, link.from_cwd!)].find(existsSync)
    );
  } catch {
    // Without a readable link, the caller is asked to name the file.
    return undefined;
  }
}
