// Small inputs that the tests of the API, the command line and the page share.

/** Line 3 is the alloca, and line 6 the multiplication. */
export const triple = `define i32 @triple(i32 %x) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  %value = load i32, ptr %slot
  %result = mul i32 %value, 12345
  ret i32 %result
}
`;

/** The branch cannot be made a select, since one arm calls. */
export const branching = `define i32 @choose(i1 %flag, i32 %x) {
entry:
  br i1 %flag, label %yes, label %no
yes:
  %called = call i32 @outside(i32 %x)
  br label %no
no:
  %result = phi i32 [ %x, %entry ], [ %called, %yes ]
  ret i32 %result
}
declare i32 @outside(i32)
`;

/** Line 2 uses %missing at column 11. */
export const undefinedValue = `define i32 @broken() {
  ret i32 %missing
}
`;

/** Line 2 is valid IR that no CPU back end takes. */
export const refused = `define void @refused() {
  call void asm sideeffect "nop", "~{nowhere}"()
  ret void
}
`;
