/** Work that yields each question that needs a pass over the rows, and is resumed with the answer. */
export type Asking<Question, Answer, Result> = AsyncGenerator<Question, Result, Answer>;

/** Runs the tasks side by side, so that one pass answers the current question of each. */
export async function lockstep<Question, Answer, Result>(
  tasks: readonly Asking<Question, Answer, Result>[],
  answerAll: (questions: Question[]) => Promise<Answer[]>,
): Promise<Result[]> {
  const results: Result[] = [];
  let running = tasks.map((task, index) => ({ task, index }));
  let answers: Answer[] = [];
  for (;;) {
    const questions: Question[] = [];
    const stillRunning = [];
    for (const [k, entry] of running.entries()) {
      const next = await entry.task.next(answers[k]);
      if (next.done) results[entry.index] = next.value;
      else {
        questions.push(next.value);
        stillRunning.push(entry);
      }
    }
    if (questions.length === 0) return results;
    running = stillRunning;
    answers = await answerAll(questions);
  }
}
