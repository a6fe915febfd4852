; 2 / pi times 2^1216, lowest word first.
@__passlens_two_over_pi = internal constant [21 x i64] [
  i64 u0x56033046FC7B6BAB, i64 u0x6BFB5FB11F8D5D08, i64 u0x3D0739F78A5292EA, i64 u0x7527BAC7EBE5F17B,
  i64 u0x4F463F669E5FEA2D, i64 u0x6D367ECF27CB09B7, i64 u0xEF2F118B5A0A6D1F, i64 u0x1FF897FFDE05980F,
  i64 u0x9C845F8BBDF9283B, i64 u0x3991D639835339F4, i64 u0xE99C7026B45F7E41, i64 u0xE88235F52EBB4484,
  i64 u0xFE1DEB1CB129A73E, i64 u0x06492EEA09D1921C, i64 u0xB7246E3A424DD2E0, i64 u0xFE5163ABDEBBC561,
  i64 u0xDB6295993C439041, i64 u0xFC2757D1F534DDC0, i64 u0xA2F9836E4E441529, i64 u0x0000000000000000,
  i64 u0x0000000000000000], align 8

; The sine of %x, which is not negative, plus a number of quarter turns.
define double @__passlens_sine(double %x, i32 %quarters) nounwind {
entry:
  %large = fcmp ogt double %x, 100000.0
  %finite = fcmp olt double %x, 0x7FF0000000000000
  %far = and i1 %large, %finite
  br i1 %far, label %multiply, label %subtract
subtract:
  %turns = fmul double %x, 0x3FE45F306DC9C883
  %k = call double @llvm.rint.f64(double %turns)
  %coarse = call double @llvm.fma.f64(double %k, double 0xBFF921FB54442D18, double %x)
  %finer = call double @llvm.fma.f64(double %k, double 0xBC91A62633145C07, double %coarse)
  %finest = call double @llvm.fma.f64(double %k, double 0x391F1976B7ED8FBC, double %finer)
  %known = select i1 %finite, double %k, double 0.0
  %count = fptosi double %known to i32
  br label %evaluate
; Only 192 bits of 2 / pi matter to the product's last two whole bits and its fraction.
multiply:
  %bits = bitcast double %x to i64
  %field = lshr i64 %bits, 52
  %fraction = and i64 %bits, u0xFFFFFFFFFFFFF
  %significand = or i64 %fraction, u0x10000000000000
  %start = sub i64 2101, %field
  %word = lshr i64 %start, 6
  %place = getelementptr i64, ptr @__passlens_two_over_pi, i64 %word
  %words = load i256, ptr %place, align 8
  %bit = and i64 %start, 63
  %shift = zext i64 %bit to i256
  %shifted = lshr i256 %words, %shift
  %window = trunc i256 %shifted to i192
  %factor = zext i64 %significand to i192
  %product = mul i192 %window, %factor
  %top = lshr i192 %product, 189
  %halves = trunc i192 %top to i32
  %rounded = add i32 %halves, 1
  %nearest = lshr i32 %rounded, 1
  %upper = lshr i192 %product, 62
  %part = trunc i192 %upper to i128
  %part.value = sitofp i128 %part to double
  %angle = fmul double %part.value, 0x37F921FB54442D18
  br label %evaluate
evaluate:
  %r = phi double [ %finest, %subtract ], [ %angle, %multiply ]
  %taken = phi i32 [ %count, %subtract ], [ %nearest, %multiply ]
  %quadrant = add i32 %taken, %quarters
  %square = fmul double %r, %r
  %odd = trunc i32 %quadrant to i1
  br i1 %odd, label %cosine, label %sine
sine:
  %s.6 = call double @llvm.fma.f64(double 0x3CE952C77030AD4A, double %square, double 0xBD6AE7F3E733B81F)
  %s.5 = call double @llvm.fma.f64(double %s.6, double %square, double 0x3DE6124613A86D09)
  %s.4 = call double @llvm.fma.f64(double %s.5, double %square, double 0xBE5AE64567F544E4)
  %s.3 = call double @llvm.fma.f64(double %s.4, double %square, double 0x3EC71DE3A556C734)
  %s.2 = call double @llvm.fma.f64(double %s.3, double %square, double 0xBF2A01A01A01A01A)
  %s.1 = call double @llvm.fma.f64(double %s.2, double %square, double 0x3F81111111111111)
  %s = call double @llvm.fma.f64(double %s.1, double %square, double 0xBFC5555555555555)
  %cube = fmul double %square, %r
  %sin = call double @llvm.fma.f64(double %cube, double %s, double %r)
  br label %exit
cosine:
  %cos.7 = call double @llvm.fma.f64(double 0x3D2AE7F3E733B81F, double %square, double 0xBDA93974A8C07C9D)
  %cos.6 = call double @llvm.fma.f64(double %cos.7, double %square, double 0x3E21EED8EFF8D898)
  %cos.5 = call double @llvm.fma.f64(double %cos.6, double %square, double 0xBE927E4FB7789F5C)
  %cos.4 = call double @llvm.fma.f64(double %cos.5, double %square, double 0x3EFA01A01A01A01A)
  %cos.3 = call double @llvm.fma.f64(double %cos.4, double %square, double 0xBF56C16C16C16C17)
  %cos.2 = call double @llvm.fma.f64(double %cos.3, double %square, double 0x3FA5555555555555)
  %cos.1 = call double @llvm.fma.f64(double %cos.2, double %square, double 0xBFE0000000000000)
  %cos = call double @llvm.fma.f64(double %cos.1, double %square, double 0x3FF0000000000000)
  br label %exit
exit:
  %value = phi double [ %sin, %sine ], [ %cos, %cosine ]
  %half = and i32 %quadrant, 2
  %upright = icmp eq i32 %half, 0
  %negated = fneg double %value
  %result = select i1 %upright, double %value, double %negated
  ret double %result
}
