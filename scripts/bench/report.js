// Sums the samples up, and sets each figure beside its target and the floor.

const percentile = (share) => (samples) =>
  samples.toSorted((first, second) => first - second)[Math.ceil(samples.length * share) - 1];
export const [median, p95, worst] = [0.5, 0.95, 1].map(percentile);

const HOST_BLOCK = { target: 50, always: true };

/**
 * A scene describes its figures by name: `{ unit?, summary?, target?, always? }`. A target is a number, or a
 * function of the floor and of the other figures. With `always`, the worst sample must meet it.
 */
export class Report {
  /** By figure, the samples of `redline` and of the `floor`. */
  #samples = new Map();

  constructor(figures) {
    this.figures = figures;
  }

  record = (name, samples, who = 'redline') => {
    if (!this.#samples.has(name)) this.#samples.set(name, { redline: [], floor: [] });
    this.#samples.get(name)[who].push(...[samples].flat());
  };

  rows() {
    const blocks = [...this.#samples.keys()].filter((name) => !(name in this.figures));
    return Object.fromEntries([...Object.keys(this.figures), ...blocks].map((name) => [name, this.#row(name)]));
  }

  #row(name) {
    const { unit = 'ms', target, always } = this.figures[name] ?? HOST_BLOCK;
    const [value, floor] = [this.#value(name), this.#value(name, 'floor')];
    if (value === undefined) throw new Error(`Nothing was measured for "${name}".`);
    const limit = typeof target === 'function' ? target(floor, (other) => this.#value(other)) : target;
    const shown = (figure) => (figure === undefined ? '' : `${Number(figure.toFixed(1))} ${unit}`.trim());
    const highest = worst(this.#samples.get(name).redline);
    return {
      Redline: shown(value),
      Worst: shown(highest),
      Floor: shown(floor),
      Target: shown(limit),
      Met: limit === undefined ? '' : (always ? highest : value) <= limit ? 'yes' : 'NO',
    };
  }

  #value(name, who = 'redline') {
    return (this.figures[name]?.summary ?? median)(this.#samples.get(name)?.[who] ?? []);
  }
}
