; namespace geometry {
; template <typename T>
; T larger(T a, T b) {
;   return a < b ? b : a;
; }
;
; int longest(int a, int b, int c) {
;   return larger(larger(a, b), c);
; }
; }

; ModuleID = 'shapes.cpp'
source_filename = "shapes.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

$_ZN8geometry6largerIiEET_S1_S1_ = comdat any

; Function Attrs: mustprogress uwtable
define dso_local noundef i32 @_ZN8geometry7longestEiii(i32 noundef %a, i32 noundef %b, i32 noundef %c) #0 {
entry:
  %a.addr = alloca i32, align 4
  %b.addr = alloca i32, align 4
  %c.addr = alloca i32, align 4
  store i32 %a, ptr %a.addr, align 4, !tbaa !4
  store i32 %b, ptr %b.addr, align 4, !tbaa !4
  store i32 %c, ptr %c.addr, align 4, !tbaa !4
  %0 = load i32, ptr %a.addr, align 4, !tbaa !4
  %1 = load i32, ptr %b.addr, align 4, !tbaa !4
  %call = call noundef i32 @_ZN8geometry6largerIiEET_S1_S1_(i32 noundef %0, i32 noundef %1)
  %2 = load i32, ptr %c.addr, align 4, !tbaa !4
  %call1 = call noundef i32 @_ZN8geometry6largerIiEET_S1_S1_(i32 noundef %call, i32 noundef %2)
  ret i32 %call1
}

; Function Attrs: mustprogress nounwind uwtable
define linkonce_odr dso_local noundef i32 @_ZN8geometry6largerIiEET_S1_S1_(i32 noundef %a, i32 noundef %b) #1 comdat {
entry:
  %a.addr = alloca i32, align 4
  %b.addr = alloca i32, align 4
  store i32 %a, ptr %a.addr, align 4, !tbaa !4
  store i32 %b, ptr %b.addr, align 4, !tbaa !4
  %0 = load i32, ptr %a.addr, align 4, !tbaa !4
  %1 = load i32, ptr %b.addr, align 4, !tbaa !4
  %cmp = icmp slt i32 %0, %1
  br i1 %cmp, label %cond.true, label %cond.false

cond.true:                                        ; preds = %entry
  %2 = load i32, ptr %b.addr, align 4, !tbaa !4
  br label %cond.end

cond.false:                                       ; preds = %entry
  %3 = load i32, ptr %a.addr, align 4, !tbaa !4
  br label %cond.end

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi i32 [ %2, %cond.true ], [ %3, %cond.false ]
  ret i32 %cond
}

attributes #0 = { mustprogress uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.errno.tbaa = !{!4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C++ TBAA"}
