; #![no_std]
; #[inline(never)]
; pub fn mean(a: u32, b: u32, count: u32) -> u32 {
;     a.saturating_add(b) / count
; }

; ModuleID = 'mean.a921d3df6c8bd9eb-cgu.0'
source_filename = "mean.a921d3df6c8bd9eb-cgu.0"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@alloc_81fc2ed09d049f84c128e909737335e0 = private unnamed_addr constant [8 x i8] c"mean.rs\00", align 1
@alloc_70d0fdb80ba67ca246c04781c1e862a5 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_81fc2ed09d049f84c128e909737335e0, [16 x i8] c"\07\00\00\00\00\00\00\00\04\00\00\00\05\00\00\00" }>, align 8

; mean::mean
; Function Attrs: noinline nonlazybind uwtable
define noundef i32 @_ZN4mean4mean17h87460dc401bac955E(i32 noundef %a, i32 noundef %b, i32 noundef %count) unnamed_addr #0 {
start:
  %0 = alloca [4 x i8], align 4
  call void @llvm.lifetime.start.p0(ptr %0)
  %1 = call i32 @llvm.uadd.sat.i32(i32 %a, i32 %b)
  store i32 %1, ptr %0, align 4
  %_4 = load i32, ptr %0, align 4, !noundef !3
  call void @llvm.lifetime.end.p0(ptr %0)
  %_5 = icmp eq i32 %count, 0
  br i1 %_5, label %panic, label %bb1

bb1:                                              ; preds = %start
  %_0 = udiv i32 %_4, %count
  ret i32 %_0

panic:                                            ; preds = %start
; call core::panicking::panic_const::panic_const_div_by_zero
  call void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const23panic_const_div_by_zero(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24) @alloc_70d0fdb80ba67ca246c04781c1e862a5) #4
  unreachable
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.uadd.sat.i32(i32, i32) #2

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; core::panicking::panic_const::panic_const_div_by_zero
; Function Attrs: cold noinline noreturn nonlazybind uwtable
declare void @_RNvNtNtCsgEmfK2I1SDS_4core9panicking11panic_const23panic_const_div_by_zero(ptr noalias noundef readonly align 8 captures(address, read_provenance) dereferenceable(24)) unnamed_addr #3

attributes #0 = { noinline nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { cold noinline noreturn nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #4 = { noinline noreturn }

!llvm.module.flags = !{!0, !1}
!llvm.ident = !{!2}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"RtLibUseGOT", i32 1}
!2 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!3 = !{}
