/** A box on the screen, placed by the middle of its foot. */
interface Label {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Lifts each label clear of those below it. */
export function stackLabels(labels: readonly Label[]): void {
  const placed: Label[] = [];
  for (const label of labels.toSorted((a, b) => b.y - a.y)) {
    for (const other of placed) {
      const isBeside = Math.abs(label.x - other.x) >= (label.width + other.width) / 2;
      if (!isBeside) label.y = Math.min(label.y, other.y - other.height);
    }
    placed.push(label);
  }
}
