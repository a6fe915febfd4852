/** Work that yields wherever it may be paused, so that a page can spread it over several tasks. */
export type Staged<Result> = Generator<void, Result>;

export function finish<Result>(work: Staged<Result>): Result {
  let state = work.next();
  while (!state.done) {
    state = work.next();
  }
  return state.value;
}
