; The square root, on the bits of an `fp128`, a bit at a time.
define i128 @__passlens_quad_sqrt(i128 %a) nounwind {
entry:
  %slot = alloca i32
  %a.value = bitcast i128 %a to fp128
  %positive = call i1 @llvm.is.fpclass.f128(fp128 %a.value, i32 384)
  br i1 %positive, label %finite, label %special
; Zeros and positive infinity are their own roots.
special:
  %own = call i1 @llvm.is.fpclass.f128(fp128 %a.value, i32 608)
  %outcome = select i1 %own, i128 %a, i128 u0x7FFF8000000000000000000000000000
  ret i128 %outcome
finite:
  %a.significand = call i128 @__passlens_quad_unpack(i128 %a, ptr %slot)
  %a.power = load i32, ptr %slot
  %odd = and i32 %a.power, 1
  %odd.wide = zext i32 %odd to i128
  %evened = shl i128 %a.significand, %odd.wide
  %start = shl i128 %evened, 14
  br label %step
step:
  %digits = phi i128 [ %start, %finite ], [ %digits.next, %step ]
  %rest = phi i128 [ 0, %finite ], [ %rest.next, %step ]
  %root = phi i128 [ 0, %finite ], [ %root.next, %step ]
  %left = phi i32 [ 120, %finite ], [ %left.next, %step ]
  %brought = call i128 @llvm.fshl.i128(i128 %rest, i128 %digits, i128 2)
  %digits.next = shl i128 %digits, 2
  %quadrupled = shl i128 %root, 2
  %trial = or i128 %quadrupled, 1
  %fits = icmp uge i128 %brought, %trial
  %taken = select i1 %fits, i128 %trial, i128 0
  %rest.next = sub i128 %brought, %taken
  %doubled = shl i128 %root, 1
  %digit = zext i1 %fits to i128
  %root.next = or i128 %doubled, %digit
  %left.next = sub i32 %left, 1
  %more = icmp ne i32 %left.next, 0
  br i1 %more, label %step, label %exit
exit:
  %inexact = icmp ne i128 %rest.next, 0
  %sticky = zext i1 %inexact to i128
  %significand = or i128 %root.next, %sticky
  %halved = ashr i32 %a.power, 1
  %exponent = sub i32 %halved, 63
  %result = call i128 @__passlens_pack(i128 %significand, i32 %exponent, i32 0, i32 112, i32 15)
  ret i128 %result
}

declare i128 @__passlens_pack(i128, i32, i32, i32, i32)
declare i128 @__passlens_quad_unpack(i128, ptr)
