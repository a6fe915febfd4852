// Moves and scales some content inside a viewport, by pointer, wheel and keys.

const keyMoves = new Map([
  ["ArrowLeft", [60, 0]],
  ["ArrowRight", [-60, 0]],
  ["ArrowUp", [0, 60]],
  ["ArrowDown", [0, -60]],
]);

/** Below this scale, text is not worth reading. */
const legibleScale = 0.62;

export class PanZoom {
  readonly #viewport: HTMLElement;
  readonly #content: SVGElement;
  #size = { width: 0, height: 0 };
  #x = 0;
  #y = 0;
  #scale = 1;
  /** Until the user takes over, new content and a new viewport size frame themselves. */
  #isFollowing = true;

  constructor(viewport: HTMLElement, content: SVGElement) {
    this.#viewport = viewport;
    this.#content = content;
    new ResizeObserver(() => this.#follow()).observe(viewport);
    viewport.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    viewport.addEventListener("pointerdown", (event) => this.#drag(event));
    viewport.addEventListener("keydown", (event) => this.#onKey(event));
  }

  setContentSize(size: { width: number; height: number }, isNewSubject: boolean): void {
    this.#size = size;
    this.#isFollowing ||= isNewSubject;
    this.#follow();
  }

  /** Shows all of the content, however small that makes it. */
  fit(): void {
    this.#frame(0);
    this.#isFollowing = this.#scale >= legibleScale;
  }

  zoom(factor: number, x = this.#viewport.clientWidth / 2, y = this.#viewport.clientHeight / 2): void {
    const scale = Math.min(Math.max(this.#scale * factor, 0.01), 3);
    const ratio = scale / this.#scale;
    this.#scale = scale;
    this.#pan((x - this.#x) * (1 - ratio), (y - this.#y) * (1 - ratio));
  }

  #follow(): void {
    if (this.#isFollowing) {
      this.#frame(legibleScale);
    }
  }

  #frame(leastScale: number): void {
    const { clientWidth, clientHeight } = this.#viewport;
    const { width, height } = this.#size;
    this.#scale = Math.max(Math.min(clientWidth / width || 1, clientHeight / height || 1, 1.1), leastScale);
    this.#x = (clientWidth - width * this.#scale) / 2;
    this.#y = Math.max((clientHeight - height * this.#scale) / 2, 0);
    this.#apply();
  }

  #pan(right: number, down: number): void {
    this.#x += right;
    this.#y += down;
    this.#isFollowing = false;
    this.#apply();
  }

  #apply(): void {
    this.#content.setAttribute("transform", `translate(${this.#x} ${this.#y}) scale(${this.#scale})`);
  }

  #onWheel(event: WheelEvent): void {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 16;
    // A pinch on a touchpad arrives as a wheel with Ctrl.
    if (event.ctrlKey || event.metaKey) {
      const { left, top } = this.#viewport.getBoundingClientRect();
      const amount = Math.min(Math.max(event.deltaY * unit, -25), 25);
      this.zoom(Math.exp(-amount / 120), event.clientX - left, event.clientY - top);
    } else {
      this.#pan(-event.deltaX * unit, -event.deltaY * unit);
    }
  }

  #drag(start: PointerEvent): void {
    if (start.button !== 0) {
      return;
    }
    const ended = new AbortController();
    let last = start;
    const onMove = (event: PointerEvent) => {
      // A click that wobbles is still a click.
      if (last !== start || Math.hypot(event.x - start.x, event.y - start.y) > 3) {
        this.#viewport.setPointerCapture(event.pointerId);
        this.#pan(event.x - last.x, event.y - last.y);
        last = event;
      }
    };
    this.#viewport.addEventListener("pointermove", onMove, { signal: ended.signal });
    for (const ending of ["pointerup", "pointercancel"]) {
      addEventListener(ending, () => ended.abort(), { signal: ended.signal });
    }
  }

  #onKey(event: KeyboardEvent): void {
    const move = keyMoves.get(event.key);
    if (event.ctrlKey || event.metaKey || event.altKey || !(move || /^[-+=0]$/.test(event.key))) {
      return;
    }
    event.preventDefault();
    if (move) {
      this.#pan(move[0], move[1]);
    } else if (event.key === "0") {
      this.fit();
    } else {
      this.zoom(event.key === "-" ? 0.8 : 1.25);
    }
  }
}
