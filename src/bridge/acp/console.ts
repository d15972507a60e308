/** The terminal of an ACP agent, which has no interface of its own: a plain log, and a line to type on. */
import { clearLine, createInterface, cursorTo } from 'node:readline';
import { visible } from '../../contract/visible.ts';

type Keys = { onLine(text: string): void; onInterrupt(): void; onEnd(): void };

export function createConsole({ onLine, onInterrupt, onEnd }: Keys) {
  const { stdin: input, stdout: output } = process;
  const lines = createInterface({ input, output, prompt: '> ' });
  /** Oldest first; a typed line answers the oldest. */
  const questions: { text: string; answer: (yes: boolean) => void }[] = [];

  function print(text?: string) {
    clearLine(output, 0);
    cursorTo(output, 0);
    if (text !== undefined) output.write(`${visible(text)}\n`);
    lines.setPrompt(questions[0] ? 'Allow? (yes/no) ' : '> ');
    lines.prompt(true);
  }

  function confirm(text: string, signal: AbortSignal) {
    return new Promise<boolean>((resolve) => {
      const question = { text, answer };
      function answer(yes: boolean) {
        const index = questions.indexOf(question);
        if (index < 0) return;
        questions.splice(index, 1);
        print(index === 0 ? questions[0]?.text : undefined);
        resolve(yes);
      }
      if (questions.push(question) === 1) print(text);
      if (signal.aborted) answer(false);
      signal.addEventListener('abort', () => answer(false));
    });
  }

  lines.on('SIGINT', onInterrupt).on('close', onEnd);
  lines.on('line', (line) => {
    const text = line.trim();
    if (questions[0] && /^(?:y|yes|n|no)$/i.test(text)) questions[0].answer(/^y/i.test(text));
    else if (text) onLine(text);
    print();
  });

  return { print, confirm };
}

export type Console = ReturnType<typeof createConsole>;
