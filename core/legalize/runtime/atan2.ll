; C's `atan2`. Reflections bring the ratio within tan(pi / 8) of zero, where its series is short.
define double @__passlens_atan2(double %y, double %x) nounwind {
entry:
  %rise = call double @llvm.fabs.f64(double %y)
  %run = call double @llvm.fabs.f64(double %x)
  %steep = fcmp ogt double %rise, %run
  %less = select i1 %steep, double %run, double %rise
  %more = select i1 %steep, double %rise, double %run
  %quotient = fdiv double %less, %more
  %equal = fcmp oeq double %rise, %run
  %flat = fcmp oeq double %rise, 0.0
  %tie = select i1 %flat, double 0.0, double 1.0
  %ratio = select i1 %equal, double %tie, double %quotient
  %wide = fcmp ogt double %ratio, 0x3FDA827999FCEF34
  %below = fsub double %ratio, 1.0
  %above = fadd double %ratio, 1.0
  %turned = fdiv double %below, %above
  %r = select i1 %wide, double %turned, double %ratio
  %square = fmul double %r, %r
  %series.18 = call double @llvm.fma.f64(double 0x3F98F9C18F9C18FA, double %square, double 0xBF9A41A41A41A41A)
  %series.17 = call double @llvm.fma.f64(double %series.18, double %square, double 0x3F9BACF914C1BAD0)
  %series.16 = call double @llvm.fma.f64(double %series.17, double %square, double 0xBF9D41D41D41D41D)
  %series.15 = call double @llvm.fma.f64(double %series.16, double %square, double 0x3F9F07C1F07C1F08)
  %series.14 = call double @llvm.fma.f64(double %series.15, double %square, double 0xBFA0842108421084)
  %series.13 = call double @llvm.fma.f64(double %series.14, double %square, double 0x3FA1A7B9611A7B96)
  %series.12 = call double @llvm.fma.f64(double %series.13, double %square, double 0xBFA2F684BDA12F68)
  %series.11 = call double @llvm.fma.f64(double %series.12, double %square, double 0x3FA47AE147AE147B)
  %series.10 = call double @llvm.fma.f64(double %series.11, double %square, double 0xBFA642C8590B2164)
  %series.9 = call double @llvm.fma.f64(double %series.10, double %square, double 0x3FA8618618618618)
  %series.8 = call double @llvm.fma.f64(double %series.9, double %square, double 0xBFAAF286BCA1AF28)
  %series.7 = call double @llvm.fma.f64(double %series.8, double %square, double 0x3FAE1E1E1E1E1E1E)
  %series.6 = call double @llvm.fma.f64(double %series.7, double %square, double 0xBFB1111111111111)
  %series.5 = call double @llvm.fma.f64(double %series.6, double %square, double 0x3FB3B13B13B13B14)
  %series.4 = call double @llvm.fma.f64(double %series.5, double %square, double 0xBFB745D1745D1746)
  %series.3 = call double @llvm.fma.f64(double %series.4, double %square, double 0x3FBC71C71C71C71C)
  %series.2 = call double @llvm.fma.f64(double %series.3, double %square, double 0xBFC2492492492492)
  %series.1 = call double @llvm.fma.f64(double %series.2, double %square, double 0x3FC999999999999A)
  %series = call double @llvm.fma.f64(double %series.1, double %square, double 0xBFD5555555555555)
  %cube = fmul double %square, %r
  %small = call double @llvm.fma.f64(double %cube, double %series, double %r)
  %base = select i1 %wide, double 0x3FE921FB54442D18, double 0.0
  %octant = fadd double %base, %small
  %complement = fsub double 0x3FF921FB54442D18, %octant
  %quadrant = select i1 %steep, double %complement, double %octant
  %supplement = fsub double 0x400921FB54442D18, %quadrant
  %bits = bitcast double %x to i64
  %behind = icmp slt i64 %bits, 0
  %angle = select i1 %behind, double %supplement, double %quadrant
  %result = call double @llvm.copysign.f64(double %angle, double %y)
  ret double %result
}
