; C's `fmod` on the bits of `fp128`s. The class masks are 3 for NaN, 516 for infinity and 96 for zero.
define i128 @__passlens_quad_remainder(i128 %a, i128 %b) nounwind {
entry:
  %slot = alloca i32
  %a.value = bitcast i128 %a to fp128
  %b.value = bitcast i128 %b to fp128
  %a.bad = call i1 @llvm.is.fpclass.f128(fp128 %a.value, i32 519)
  %b.bad = call i1 @llvm.is.fpclass.f128(fp128 %b.value, i32 99)
  %invalid = or i1 %a.bad, %b.bad
  %a.size = shl i128 %a, 1
  %b.size = shl i128 %b, 1
  %less = icmp ult i128 %a.size, %b.size
  %trivial = or i1 %invalid, %less
  br i1 %trivial, label %special, label %finite
special:
  %outcome = select i1 %invalid, i128 u0x7FFF8000000000000000000000000000, i128 %a
  ret i128 %outcome
finite:
  %a.significand = call i128 @__passlens_quad_unpack(i128 %a, ptr %slot)
  %a.power = load i32, ptr %slot
  %b.significand = call i128 @__passlens_quad_unpack(i128 %b, ptr %slot)
  %b.power = load i32, ptr %slot
  br label %step
step:
  %rest = phi i128 [ %a.significand, %finite ], [ %doubled, %step ]
  %power = phi i32 [ %a.power, %finite ], [ %power.next, %step ]
  %fits = icmp uge i128 %rest, %b.significand
  %taken = select i1 %fits, i128 %b.significand, i128 0
  %reduced = sub i128 %rest, %taken
  %doubled = shl i128 %reduced, 1
  %power.next = sub i32 %power, 1
  %more = icmp sgt i32 %power, %b.power
  br i1 %more, label %step, label %exit
exit:
  %negative = icmp slt i128 %a, 0
  %sign.bit = zext i1 %negative to i32
  %result = call i128 @__passlens_pack(i128 %reduced, i32 %b.power, i32 %sign.bit, i32 112, i32 15)
  ret i128 %result
}

declare i128 @__passlens_pack(i128, i32, i32, i32, i32)
declare i128 @__passlens_quad_unpack(i128, ptr)
