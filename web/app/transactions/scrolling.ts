/** Firefox collapses elements taller than about 17 million pixels, and less when zoomed. */
const TALLEST_PIXELS = 4_000_000;

/** Maps between rows and a scrollbar that, for a long list, stands for more pixels than it has. */
export class Scrolling {
  /** The height of the element that gives the scrollbar its length. */
  readonly contentPixels: number;
  readonly scaled: boolean;
  /** How many rows fit, with a fraction. */
  readonly visibleRows: number;
  private readonly lastTop: number;
  private readonly travelPixels: number;

  constructor(
    readonly total: number,
    readonly rowPixels: number,
    viewportPixels: number,
  ) {
    this.scaled = total * rowPixels > TALLEST_PIXELS;
    this.contentPixels = Math.min(total * rowPixels, TALLEST_PIXELS);
    this.visibleRows = viewportPixels / rowPixels;
    this.lastTop = Math.max(0, total - this.visibleRows);
    this.travelPixels = Math.max(0, this.contentPixels - viewportPixels);
  }

  /** A "top" is the row at the viewport's upper edge, with a fraction. */
  clamp(top: number): number {
    return Math.max(0, Math.min(this.lastTop, top));
  }

  topAt(scrollPixels: number): number {
    // Browsers round the scroll position, and a pixel can stand for many rows.
    if (scrollPixels > this.travelPixels - 1) return this.lastTop;
    return this.clamp((scrollPixels / this.travelPixels) * this.lastTop);
  }

  scrollPixelsAt(top: number): number {
    return this.lastTop === 0 ? 0 : (top / this.lastTop) * this.travelPixels;
  }

  /** The top nearest to `top` that shows the whole of `row`; a row far away is centred. */
  revealing(row: number, top: number): number {
    if (row < top - this.visibleRows || row > top + 2 * this.visibleRows)
      return this.clamp(row - this.visibleRows / 2);
    return this.clamp(Math.max(Math.min(top, row), row + 1 - this.visibleRows));
  }

  rowsAt(top: number): number[] {
    const first = Math.floor(top);
    const end = Math.min(this.total, Math.ceil(top + this.visibleRows));
    return Array.from({ length: Math.max(0, end - first) }, (_, index) => first + index);
  }
}
