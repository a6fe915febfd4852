; A positive x as (1 + f) * 2^e, with 1 + f within a factor of the root of 2 from 1. It gives f and e.
; For any other x, e is its logarithm: infinite, or a NaN.
define { float, float } @__passlens_log_reducedf(float %x) nounwind {
entry:
  %tiny = fcmp olt float %x, 0x3810000000000000
  %raised = fmul float %x, 16777216.0
  %normal = select i1 %tiny, float %raised, float %x
  %bits = bitcast float %normal to i32
  %above = sub i32 %bits, u0x3F3504F3
  %field = and i32 %above, u0xFF800000
  %m.bits = sub i32 %bits, %field
  %m = bitcast i32 %m.bits to float
  %f = fsub float %m, 1.0
  %field.value = sitofp i32 %field to float
  %undo = select i1 %tiny, float -24.0, float 0.0
  %power = call float @llvm.fma.f32(float %field.value, float 0x3E80000000000000, float %undo)
  %zero = fcmp oeq float %x, 0.0
  %positive = fcmp ogt float %x, 0.0
  %finite = fcmp olt float %x, 0x7FF0000000000000
  %outside = select i1 %zero, float 0xFFF0000000000000, float 0x7FF8000000000000
  %inside = select i1 %finite, float %power, float %x
  %e = select i1 %positive, float %inside, float %outside
  %first = insertvalue { float, float } poison, float %f, 0
  %both = insertvalue { float, float } %first, float %e, 1
  ret { float, float } %both
}
