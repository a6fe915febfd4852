; 2 / pi, highest word first, after a word of zeros.
@__passlens_two_over_pif = internal constant [8 x i32] [
  i32 0, i32 u0xA2F9836E, i32 u0x4E441529, i32 u0xFC2757D1, i32 u0xF534DDC0, i32 u0xDB629599, i32 u0x3C439041,
  i32 u0xFE5163AB], align 4

; The sine and the cosine in single precision, from those of what is left after whole quarter turns.
define { float, float } @__passlens_sine_cosinef(float %x) nounwind {
entry:
  %shifted = call float @llvm.fma.f32(float %x, float 0x3FE45F3060000000, float 12582912.0)
  %k = fsub float %shifted, 12582912.0
  %coarse = call float @llvm.fma.f32(float %k, float 0xBFF921FB60000000, float %x)
  %finer = call float @llvm.fma.f32(float %k, float 0x3E6777A5C0000000, float %coarse)
  %finest = call float @llvm.fma.f32(float %k, float 0x3CDEE59DA0000000, float %finer)
  %count = bitcast float %shifted to i32
  %size = call float @llvm.fabs.f32(float %x)
  %large = fcmp oge float %size, 65536.0
  %finite = fcmp olt float %size, 0x7FF0000000000000
  %far = and i1 %large, %finite
  br i1 %far, label %multiply, label %evaluate
; Only 96 bits of 2 / pi matter to the product's last two whole bits and its fraction.
multiply:
  %bits = bitcast float %size to i32
  %field = lshr i32 %bits, 23
  %fraction = and i32 %bits, u0x7FFFFF
  %significand = or i32 %fraction, u0x800000
  %start = sub i32 %field, 120
  %word = lshr i32 %start, 5
  %place.0 = getelementptr i32, ptr @__passlens_two_over_pif, i32 %word
  %place.1 = getelementptr i32, ptr %place.0, i32 1
  %place.2 = getelementptr i32, ptr %place.0, i32 2
  %place.3 = getelementptr i32, ptr %place.0, i32 3
  %word.0 = load i32, ptr %place.0
  %word.1 = load i32, ptr %place.1
  %word.2 = load i32, ptr %place.2
  %word.3 = load i32, ptr %place.3
  %window.0 = call i32 @llvm.fshl.i32(i32 %word.0, i32 %word.1, i32 %start)
  %window.1 = call i32 @llvm.fshl.i32(i32 %word.1, i32 %word.2, i32 %start)
  %window.2 = call i32 @llvm.fshl.i32(i32 %word.2, i32 %word.3, i32 %start)
  %top = zext i32 %window.0 to i64
  %middle = zext i32 %window.1 to i64
  %raised = shl i64 %top, 32
  %upper = or i64 %raised, %middle
  %factor = zext i32 %significand to i64
  %lower = zext i32 %window.2 to i64
  %upper.product = mul i64 %upper, %factor
  %lower.product = mul i64 %lower, %factor
  %carried = lshr i64 %lower.product, 32
  %product = add i64 %upper.product, %carried
  %rounded = add i64 %product, u0x2000000000000000
  %turns = lshr i64 %rounded, 62
  %nearest = trunc i64 %turns to i32
  %part = shl i64 %product, 2
  %radians = call i64 @llvm.nvvm.mulhi.ll(i64 %part, i64 u0x6487ED5110B4611A)
  %radians.value = sitofp i64 %radians to float
  %unit = call float @llvm.copysign.f32(float 0x3C10000000000000, float %x)
  %angle = fmul float %radians.value, %unit
  %backwards = fcmp olt float %x, 0.0
  %nearest.minus = sub i32 0, %nearest
  %signed = select i1 %backwards, i32 %nearest.minus, i32 %nearest
  br label %evaluate
evaluate:
  %r = phi float [ %finest, %entry ], [ %angle, %multiply ]
  %quadrant = phi i32 [ %count, %entry ], [ %signed, %multiply ]
  %square = fmul float %r, %r
  %s.1 = call float @llvm.fma.f32(float 0xBF2991CB20000000, float %square, float 0x3F81106C80000000)
  %s = call float @llvm.fma.f32(float %s.1, float %square, float 0xBFC5555440000000)
  %cube = fmul float %square, %r
  %bent = call float @llvm.fma.f32(float %cube, float %s, float %r)
  %zero = fcmp oeq float %x, 0.0
  %sin = select i1 %zero, float %x, float %bent
  %c.2 = call float @llvm.fma.f32(float 0x3EF99E2440000000, float %square, float 0xBF56C0C1C0000000)
  %c.1 = call float @llvm.fma.f32(float %c.2, float %square, float 0x3FA55554A0000000)
  %c = call float @llvm.fma.f32(float %c.1, float %square, float -0.5)
  %cos = call float @llvm.fma.f32(float %c, float %square, float 1.0)
  %odd = trunc i32 %quadrant to i1
  %sin.minus = fneg float %sin
  %rise = select i1 %odd, float %cos, float %sin
  %run = select i1 %odd, float %sin.minus, float %cos
  %half = and i32 %quadrant, 2
  %upright = icmp eq i32 %half, 0
  %sign = select i1 %upright, float 1.0, float -1.0
  %sine = fmul float %rise, %sign
  %cosine = fmul float %run, %sign
  %first = insertvalue { float, float } poison, float %sine, 0
  %both = insertvalue { float, float } %first, float %cosine, 1
  ret { float, float } %both
}
