// Moves and scales some content inside a viewport, by pointer, wheel, pinch and keys.
import type { Box, Point } from "passlens/render";

const keyMoves = new Map([
  ["ArrowLeft", [60, 0]],
  ["ArrowRight", [-60, 0]],
  ["ArrowUp", [0, 60]],
  ["ArrowDown", [0, -60]],
]);

/** A graph opens no smaller than this, at which its text is 10.5 pixels high. */
export const legibleScale = 0.875;
/** A phone is held nearer, so there a graph may shrink this far, if that makes it fit the width. */
const phone = { width: 420, scale: 0.5 };

function around(first: Box, second: Box): Box {
  const [x, y] = [Math.min(first.x, second.x), Math.min(first.y, second.y)];
  const width = Math.max(first.x + first.width, second.x + second.width) - x;
  return { x, y, width, height: Math.max(first.y + first.height, second.y + second.height) - y };
}

export interface PanZoomOptions {
  /** Whether a plain wheel pans. If not, it is left to scroll the page. */
  takesWheel: boolean;
  onMove(): void;
}

export class PanZoom {
  scale = 1;
  readonly #viewport: HTMLElement;
  readonly #content: SVGElement;
  readonly #options: PanZoomOptions;
  readonly #touches = new Map<number, Point>();
  #room = { width: 0, height: 0 };
  #size = { width: 0, height: 0 };
  /** The parts of the content to show, if not all can be. The first counts most. */
  #focus: readonly Box[] = [];
  #x = 0;
  #y = 0;
  /** Until the user takes over, new content and a new viewport size frame themselves. */
  #isFollowing = true;
  /** What to bring into sight once there is room. */
  #wanted?: Box;

  constructor(viewport: HTMLElement, content: SVGElement, options: PanZoomOptions) {
    this.#viewport = viewport;
    this.#content = content;
    this.#options = options;
    new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width > 0) {
        this.#room = contentRect;
        const wanted = this.#wanted;
        this.#isFollowing ? this.#frame(this.#leastScale, false) : this.#apply(false);
        if (wanted) {
          this.reveal(wanted);
        }
      }
    }).observe(viewport);
    viewport.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    viewport.addEventListener("pointerdown", (event) => this.#drag(event));
    viewport.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /** The part of the content that is in sight. */
  get window(): Box {
    const { scale } = this;
    return {
      x: -this.#x / scale,
      y: -this.#y / scale,
      width: this.#room.width / scale,
      height: this.#room.height / scale,
    };
  }

  /** `shift` is how far the content's landmark has moved; the view goes with it. New content has none. */
  setContent(size: { width: number; height: number }, focus: readonly Box[], shift?: Point): void {
    this.#wanted = undefined;
    this.#size = size;
    this.#focus = focus;
    this.#isFollowing ||= !shift;
    this.#x -= (shift?.x ?? 0) * this.scale;
    this.#y -= (shift?.y ?? 0) * this.scale;
    const { x, y, width, height } = this.window;
    const isInSight = x <= 0 && y <= 0 && x + width >= size.width && y + height >= size.height;
    const isFramedWell = shift && isInSight && this.#fittingScale() < this.scale * 1.2;
    this.#isFollowing && !isFramedWell ? this.#frame(this.#leastScale, !!shift) : this.#apply(true);
  }

  /** Shows all of the content, however small that makes it. */
  fit(): void {
    this.#frame(0, true);
    this.#isFollowing = this.scale >= this.#leastScale;
  }

  /** As `reveal`, but only once the user has taken over: until then, the content's focus is framed. */
  keepInSight(box: Box): void {
    if (!this.#isFollowing) {
      this.reveal(box);
    }
  }

  /** Brings a box into sight, at a scale that can be read. */
  reveal(box: Box): void {
    this.#wanted = this.#room.width > 0 ? undefined : box;
    if (!this.#wanted && (!this.shows(box) || this.scale < this.#leastScale)) {
      this.scale = Math.max(this.scale, this.#leastScale);
      this.#centre(box);
      this.#isFollowing = false;
      this.#apply(true);
    }
  }

  /** Whether a box is in sight, or of one that is too large, its start. */
  shows(box: Box): boolean {
    const { x, y, width, height } = this.window;
    const reaches = (start: number, length: number, room: number) =>
      start >= -1 && start + Math.min(length, room * 0.9) <= room + 1;
    return reaches(box.x - x, box.width, width) && reaches(box.y - y, box.height, height);
  }

  zoom(factor: number, x = this.#room.width / 2, y = this.#room.height / 2): void {
    const scale = Math.min(Math.max(this.scale * factor, Math.min(this.#fittingScale(), 0.1)), 3);
    const ratio = scale / this.scale;
    this.scale = scale;
    this.#pan((x - this.#x) * (1 - ratio), (y - this.#y) * (1 - ratio));
  }

  get #leastScale(): number {
    const across = this.#room.width / this.#size.width || 1;
    return innerWidth < phone.width && across >= phone.scale ? Math.min(across, legibleScale) : legibleScale;
  }

  #fittingScale(): number {
    return Math.min(this.#room.width / this.#size.width || 1, this.#room.height / this.#size.height || 1, 1.1);
  }

  /** Goes no further than the content's edges. Of a box that is too large, the top left is shown. */
  #centre({ x, y, width, height }: Box): void {
    const [room, scale] = [this.#room, this.scale];
    const place = (spare: number, wanted: number) => (spare >= 0 ? spare / 2 : Math.min(Math.max(wanted, spare), 0));
    this.#x = place(room.width - this.#size.width * scale, Math.max((room.width - width * scale) / 2, 4) - x * scale);
    this.#y = place(
      room.height - this.#size.height * scale,
      Math.max((room.height - height * scale) / 2, 12) - y * scale,
    );
  }

  #frame(leastScale: number, glides: boolean): void {
    this.scale = Math.max(this.#fittingScale(), leastScale);
    const fits = ({ width, height }: Box) =>
      width * this.scale <= this.#room.width && height * this.scale <= this.#room.height;
    let [shown = { x: 0, y: 0, width: 0, height: 0 }] = this.#focus;
    for (const box of this.#focus) {
      // One that is too wide by itself can still take in what stands above or below it.
      const both = around(shown, box);
      shown = fits({ ...both, width: both.width > shown.width ? both.width : 0 }) ? both : shown;
    }
    this.#centre(shown);
    this.#apply(glides);
  }

  #pan(right: number, down: number): void {
    this.#x += right;
    this.#y += down;
    this.#isFollowing = false;
    this.#apply(false);
  }

  #apply(glides: boolean): void {
    this.#content.classList.toggle("gliding", glides);
    this.#content.style.transform = `translate(${this.#x}px, ${this.#y}px) scale(${this.scale})`;
    this.#options.onMove();
  }

  /** A presentation enlarges the page, and pointers know nothing of that. */
  get #pageZoom(): number {
    return this.#viewport.currentCSSZoom || 1;
  }

  #zoomAt(factor: number, { x, y }: Point): void {
    const { left, top } = this.#viewport.getBoundingClientRect();
    this.zoom(factor, (x - left) / this.#pageZoom, (y - top) / this.#pageZoom);
  }

  #onWheel(event: WheelEvent): void {
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 16;
    // A pinch on a touchpad arrives as a wheel with Ctrl.
    if (event.ctrlKey || event.metaKey) {
      event.preventDefault();
      this.#zoomAt(Math.exp(-Math.min(Math.max(event.deltaY * unit, -25), 25) / 120), event);
    } else if (this.#options.takesWheel) {
      event.preventDefault();
      this.#pan(-event.deltaX * unit, -event.deltaY * unit);
    }
  }

  #drag(start: PointerEvent): void {
    if (start.button !== 0) {
      return;
    }
    const { pointerId } = start;
    const ended = new AbortController();
    const distance = (from: Point, to: Point) => Math.hypot(from.x - to.x, from.y - to.y);
    this.#touches.set(pointerId, start);
    const onMove = (event: PointerEvent) => {
      const last = this.#touches.get(pointerId) ?? start;
      // A click that wobbles is still a click.
      if (event.pointerId !== pointerId || (last === start && distance(event, start) <= 3)) {
        return;
      }
      this.#viewport.setPointerCapture(pointerId);
      this.#touches.set(pointerId, event);
      const other = [...this.#touches.values()].find((touch) => touch !== event);
      if (other) {
        this.#zoomAt(distance(event, other) / distance(last, other) || 1, other);
      } else {
        this.#pan((event.x - last.x) / this.#pageZoom, (event.y - last.y) / this.#pageZoom);
      }
    };
    const onEnd = (event: PointerEvent) => {
      if (event.pointerId === pointerId) {
        this.#touches.delete(pointerId);
        ended.abort();
      }
    };
    const page = this.#viewport.ownerDocument;
    this.#viewport.addEventListener("pointermove", onMove, { signal: ended.signal });
    page.addEventListener("pointerup", onEnd, { signal: ended.signal });
    page.addEventListener("pointercancel", onEnd, { signal: ended.signal });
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
