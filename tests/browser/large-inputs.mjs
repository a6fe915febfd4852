// Inputs that are hard on the page, for its tests and its benchmark.

/** One function of about five lines a block: a chain of small loops and branches that no pass can remove. */
export function manyBlocks(count) {
  const blocks = Array.from({ length: count }, (_, index) => {
    const other = index % 7 === 6 ? index - 3 : Math.min(index + 2, count);
    return `b${index}:
  %v${index} = load volatile i32, ptr %p
  %w${index} = mul i32 %v${index}, %x
  %c${index} = icmp slt i32 %w${index}, ${index}
  br i1 %c${index}, label %b${index + 1}, label %b${other}\n`;
  });
  return `define void @chain(ptr %p, i32 %x) {\nentry:\n  br label %b0\n${blocks.join("")}b${count}:\n  ret void\n}\n`;
}

const lines = Array.from(
  { length: 12 },
  (_, index) => `  store volatile i32 %i, ptr %${"p".repeat(100)}, align ${1 << index}\n`,
);

/** A state of 25 lines whose steps, written out, come to more than 100 MB. */
export const swelling = {
  source: `define void @swell(ptr %${"p".repeat(100)}) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
${lines.join("")}  %next = load volatile i32, ptr %${"p".repeat(100)}
  %more = icmp ne i32 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
`,
  settings: {
    passes: [
      { name: "loop-unroll", parameters: { count: 1024 } },
      ...Array.from({ length: 25 }, () => [{ name: "reg2mem" }, { name: "mem2reg" }]).flat(),
    ],
  },
};
