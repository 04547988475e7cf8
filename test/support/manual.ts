const FENCED = /^( *)(`{3,})(.*)\n([\s\S]*?)^ *\2 *$/gm;

/** A page's fenced blocks, in order. */
export function blocksOf(markdown: string) {
  return [...markdown.matchAll(FENCED)].map(({ 1: indent, 3: info, 4: body, index }) => {
    const [language, ...marks] = info.trim().split(/\s+/);
    const valueOf = (name) => marks.find((mark) => mark.startsWith(`${name}=`))?.slice(name.length + 1);
    return {
      language,
      marks,
      file: valueOf('file'),
      scripted: valueOf('scripted'),
      by: valueOf('by'),
      isBackground: marks.includes('background'),
      isOutput: marks.includes('output'),
      isFigure: marks.includes('figure'),
      text: body.replace(new RegExp(`^${indent}`, 'gm'), ''),
      line: markdown.slice(0, index).split('\n').length,
    };
  });
}

/** A shell block's commands, each with its exit status. A line goes on after `\`, or if it is indented or a `}`. */
export function commandsOf(script: string) {
  return script
    .trim()
    .split(/(?<!\\)\n+(?![\s}])/)
    .filter((command) => !command.startsWith('#'))
    .map((command) => ({ command, status: Number(/# exits (\d+)\s*$/.exec(command)?.[1] ?? 0) }));
}

const COMMAND_OR_IMPORT =
  /^\s*(\$ |(heddle|npm|npx|node|python3?|curl|git|export|import|from \S+ import) |[A-Z_]+=\S)|\brequire\(/m;
const KNOWN_MARK = /^((file|scripted|by)=\S+|background|output|figure)$/;

const isRun = ({ language, file, isOutput, isFigure }) =>
  ['sh', 'ts'].includes(language) && !file && !isOutput && !isFigure;

/** The blocks of a page that would escape the tests, each with its line and the reason. */
export function escapesOf(markdown: string) {
  const blocks = blocksOf(markdown);
  const lines = markdown.split('\n');
  const reasonFor = (block, index) => {
    const before = blocks[index - 1];
    if (!block.marks.every((mark) => KNOWN_MARK.test(mark))) return 'has an unknown mark';
    if (block.isFigure)
      return COMMAND_OR_IMPORT.test(block.text) && 'is a figure with a command or an import';
    if (block.file) return !blocks.slice(index).some(isRun) && 'is a file that no later block can load';
    if (!block.isOutput) return !isRun(block) && 'is neither run nor a figure';
    if (!before || !isRun(before)) return 'is the output of nothing';
    const prose = lines.slice(before.line, block.line).join('\n');
    return before.scripted && !/\bscripted\b/.test(prose) && 'does not say that its model is scripted';
  };
  const unread = markdown.replace(FENCED, '').match(/^[ >]*(```|~~~).*/gm) ?? [];
  return [
    ...blocks.flatMap((block, index) => {
      const reason = reasonFor(block, index);
      return reason ? `line ${block.line} ${reason}` : [];
    }),
    ...unread.map((fence) => `${fence} is a fence that the tests cannot read`),
  ];
}

export function relativeLinksOf(markdown: string) {
  const prose = markdown.replace(FENCED, '').replace(/`[^`\n]*`/g, '');
  return [...prose.matchAll(/\]\(([^)\s]+)[^)]*\)|^\[[^\]]+\]: +(\S+)/gm)]
    .map(([, inline, defined]) => inline ?? defined)
    .filter((link) => !/^[a-z]+:/.test(link));
}

/** The names that GitHub gives to a page's headings. */
export function anchorsOf(markdown: string) {
  return [...markdown.replace(FENCED, '').matchAll(/^#+ +(.*)$/gm)].map(([, title]) =>
    title
      .trim()
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

/** Hides what changes from run to run: ids, hashes and times. */
export function steady(output: string) {
  return output
    .replace(/\b\d{8}[T-]?\d{6}Z?-[0-9a-z]+\b/g, '<run>')
    .replace(/\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?Z?/g, '<time>')
    .replace(/(?<![\d.,])\b[0-9a-f]{12,64}\b(?![.,]\d)/g, '<hash>')
    .replace(/\b\d+(\.\d+)? ?(ms|s)\b/g, '<duration>')
    .replace(/ +$/gm, '')
    .trim();
}
