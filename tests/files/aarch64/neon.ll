; flags: --target aarch64 -O1
; Each function is a few instructions, and the last needs nothing of the upper half.
define void @gray(ptr %out, ptr %in) {
  %all = load <48 x i8>, ptr %in, align 1
  %red = shufflevector <48 x i8> %all, <48 x i8> poison, <16 x i32> <i32 0, i32 3, i32 6, i32 9, i32 12, i32 15, i32 18, i32 21, i32 24, i32 27, i32 30, i32 33, i32 36, i32 39, i32 42, i32 45>
  %green = shufflevector <48 x i8> %all, <48 x i8> poison, <16 x i32> <i32 1, i32 4, i32 7, i32 10, i32 13, i32 16, i32 19, i32 22, i32 25, i32 28, i32 31, i32 34, i32 37, i32 40, i32 43, i32 46>
  %red.wide = zext <16 x i8> %red to <16 x i16>
  %green.wide = zext <16 x i8> %green to <16 x i16>
  %red.part = mul <16 x i16> %red.wide, splat (i16 77)
  %green.part = mul <16 x i16> %green.wide, splat (i16 150)
  %sum = add <16 x i16> %red.part, %green.part
  %scaled = lshr <16 x i16> %sum, splat (i16 7)
  %narrow = trunc <16 x i16> %scaled to <16 x i8>
  store <16 x i8> %narrow, ptr %out, align 1
  ret void
}

define <8 x i16> @mix(<8 x i16> %a, <8 x i16> %b) {
  %a.wide = sext <8 x i16> %a to <8 x i32>
  %b.wide = sext <8 x i16> %b to <8 x i32>
  %sum = add <8 x i32> %a.wide, %b.wide
  %above = call <8 x i32> @llvm.smax.v8i32(<8 x i32> %sum, <8 x i32> splat (i32 -32768))
  %within = call <8 x i32> @llvm.smin.v8i32(<8 x i32> %above, <8 x i32> splat (i32 32767))
  %narrow = trunc <8 x i32> %within to <8 x i16>
  ret <8 x i16> %narrow
}

define void @short(ptr %p) {
  %bytes = load <8 x i8>, ptr %p, align 1
  %halved = lshr <8 x i8> %bytes, splat (i8 1)
  %sum = add <8 x i8> %bytes, %halved
  store <8 x i8> %sum, ptr %p, align 1
  ret void
}
