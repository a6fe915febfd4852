; flags: --passes '' --remarks
target triple = "x86_64-unknown-linux-gnu"

define <16 x i8> @average(<16 x i8> %a, <16 x i8> %b) {
  %wide.a = zext <16 x i8> %a to <16 x i32>
  %wide.b = zext <16 x i8> %b to <16 x i32>
  %sum = add <16 x i32> %wide.a, %wide.b
  %rounded = add <16 x i32> %sum, splat (i32 1)
  %half = lshr <16 x i32> %rounded, splat (i32 1)
  %mean = trunc <16 x i32> %half to <16 x i8>
  ret <16 x i8> %mean
}

define <8 x i16> @clamp(<8 x i32> %a) "target-cpu"="x86-64-v3" {
  %above = call <8 x i32> @llvm.smax(<8 x i32> %a, <8 x i32> splat (i32 -32768))
  %within = call <8 x i32> @llvm.smin(<8 x i32> %above, <8 x i32> splat (i32 32767))
  %narrow = trunc <8 x i32> %within to <8 x i16>
  ret <8 x i16> %narrow
}

define <8 x float> @widen(ptr %p, <8 x float> %scale, <8 x float> %bias) "target-cpu"="x86-64-v3" {
  %bytes = load <8 x i8>, ptr %p
  %floats = uitofp <8 x i8> %bytes to <8 x float>
  %scaled = call <8 x float> @llvm.fmuladd(<8 x float> %floats, <8 x float> %scale, <8 x float> %bias)
  ret <8 x float> %scaled
}

define i16 @matches(<16 x i8> %text, <16 x i8> %wanted) {
  %same = icmp eq <16 x i8> %text, %wanted
  %bits = bitcast <16 x i1> %same to i16
  ret i16 %bits
}
