function randomSource(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % limit;
  };
}

/** Short forward edges make it look like code; the rest give self loops, irreducible loops and unreachable nodes. */
export function randomGraph(seed) {
  const random = randomSource(seed);
  const count = 1 + random(40);
  const wildness = random(10);
  const sizes = Array.from({ length: count }, () => ({ width: 40 + random(300), height: 20 + random(150) }));
  const edges = sizes.flatMap((_, from) =>
    Array.from({ length: random(12) === 0 ? random(8) : 1 + random(2) }, () => ({
      from,
      to: random(12) < wildness ? random(count) : Math.min(from + 1 + random(3), count - 1),
    })),
  );
  return { sizes, edges };
}
