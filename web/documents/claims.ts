// The right to change a draft, which one page has at a time. The browser takes it back when the page goes.

export class Claims {
  readonly #held = new Map<string, () => void>();

  has(id: string): boolean {
    return this.#held.has(id);
  }

  /**
   * Says whether this page now has the claim. `patience`, in milliseconds, is for one that a page may still be giving
   * up, as after a reload. Outside HTTPS and localhost there are no locks, and so no claim but to a new draft.
   */
  async take(id: string, patience = 0): Promise<boolean> {
    if (!this.has(id) && navigator.locks) {
      const options = patience > 0 ? { signal: AbortSignal.timeout(patience) } : { ifAvailable: true };
      await new Promise<void>((answer) => {
        const hold = (lock: Lock | null) =>
          lock &&
          new Promise<void>((release) => {
            this.#held.set(id, release);
            answer();
          });
        navigator.locks.request(`passlens ${id}`, options, hold).then(
          () => answer(),
          () => answer(),
        );
      });
    }
    return this.has(id);
  }

  /** No other page knows of a new draft, so the claim holds from the start. */
  takeNew(id: string): void {
    const released = new Promise<void>((release) => this.#held.set(id, release));
    const request = () =>
      navigator.locks?.request(`passlens ${id}`, { ifAvailable: true }, (lock) => (lock ? released : this.release(id)));
    // A lock is lost if it comes while the page is paused. Where locks are turned off, no other page can take it either.
    request()
      ?.catch(request)
      .catch(() => {});
  }

  release(id: string): void {
    this.#held.get(id)?.();
    this.#held.delete(id);
  }
}
