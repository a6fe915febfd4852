; int is_prime(int n) {
;   for (int d = 2; d * d <= n; d++) {
;     if (n % d == 0) {
;       return 0;
;     }
;   }
;   return n > 1;
; }

; ModuleID = 'prime.c'
source_filename = "prime.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: nounwind uwtable
define dso_local i32 @is_prime(i32 noundef %n) #0 !dbg !12 {
entry:
  %retval = alloca i32, align 4
  %n.addr = alloca i32, align 4
  %d = alloca i32, align 4
  %cleanup.dest.slot = alloca i32, align 4
  store i32 %n, ptr %n.addr, align 4, !tbaa !8
  call void @llvm.lifetime.start.p0(ptr %d) #2, !dbg !15
  store i32 2, ptr %d, align 4, !dbg !16, !tbaa !8
  br label %for.cond, !dbg !15

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr %d, align 4, !dbg !17, !tbaa !8
  %1 = load i32, ptr %d, align 4, !dbg !18, !tbaa !8
  %mul = mul nsw i32 %0, %1, !dbg !19
  %2 = load i32, ptr %n.addr, align 4, !dbg !20, !tbaa !8
  %cmp = icmp sle i32 %mul, %2, !dbg !21
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !dbg !22

for.cond.cleanup:                                 ; preds = %for.cond
  store i32 2, ptr %cleanup.dest.slot, align 4
  br label %cleanup, !dbg !23

for.body:                                         ; preds = %for.cond
  %3 = load i32, ptr %n.addr, align 4, !dbg !24, !tbaa !8
  %4 = load i32, ptr %d, align 4, !dbg !25, !tbaa !8
  %rem = srem i32 %3, %4, !dbg !26
  %cmp1 = icmp eq i32 %rem, 0, !dbg !27
  br i1 %cmp1, label %if.then, label %if.end, !dbg !28

if.then:                                          ; preds = %for.body
  store i32 0, ptr %retval, align 4, !dbg !29
  store i32 1, ptr %cleanup.dest.slot, align 4
  br label %cleanup, !dbg !29

if.end:                                           ; preds = %for.body
  br label %for.inc, !dbg !30

for.inc:                                          ; preds = %if.end
  %5 = load i32, ptr %d, align 4, !dbg !31, !tbaa !8
  %inc = add nsw i32 %5, 1, !dbg !32
  store i32 %inc, ptr %d, align 4, !dbg !33, !tbaa !8
  br label %for.cond, !dbg !23, !llvm.loop !34

cleanup:                                          ; preds = %if.then, %for.cond.cleanup
  call void @llvm.lifetime.end.p0(ptr %d) #2, !dbg !23
  %cleanup.dest = load i32, ptr %cleanup.dest.slot, align 4
  switch i32 %cleanup.dest, label %unreachable [
    i32 2, label %for.end
    i32 1, label %return
  ]

for.end:                                          ; preds = %cleanup
  %6 = load i32, ptr %n.addr, align 4, !dbg !37, !tbaa !8
  %cmp2 = icmp sgt i32 %6, 1, !dbg !38
  %conv = zext i1 %cmp2 to i32, !dbg !39
  store i32 %conv, ptr %retval, align 4, !dbg !40
  br label %return, !dbg !40

return:                                           ; preds = %for.end, %cleanup
  %7 = load i32, ptr %retval, align 4, !dbg !41
  ret i32 %7, !dbg !42

unreachable:                                      ; preds = %cleanup
  unreachable
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.errno.tbaa = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "prime.c", directory: ".", checksumkind: CSK_MD5, checksum: "0e77d4e9f1c766ca60ad0d5c800f8661")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{!9, !9, i64 0}
!9 = !{!"int", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C/C++ TBAA"}
!12 = distinct !DISubprogram(name: "is_prime", scope: !1, file: !1, line: 1, type: !13, scopeLine: 1, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!13 = !DISubroutineType(types: !14)
!14 = !{}
!15 = !DILocation(line: 2, column: 8, scope: !12)
!16 = !DILocation(line: 2, column: 12, scope: !12, atomGroup: 1, atomRank: 1)
!17 = !DILocation(line: 2, column: 19, scope: !12)
!18 = !DILocation(line: 2, column: 23, scope: !12)
!19 = !DILocation(line: 2, column: 21, scope: !12)
!20 = !DILocation(line: 2, column: 28, scope: !12)
!21 = !DILocation(line: 2, column: 25, scope: !12, atomGroup: 2, atomRank: 1)
!22 = !DILocation(line: 2, column: 3, scope: !12, atomGroup: 3, atomRank: 1)
!23 = !DILocation(line: 2, column: 3, scope: !12)
!24 = !DILocation(line: 3, column: 9, scope: !12)
!25 = !DILocation(line: 3, column: 13, scope: !12)
!26 = !DILocation(line: 3, column: 11, scope: !12)
!27 = !DILocation(line: 3, column: 15, scope: !12, atomGroup: 4, atomRank: 2)
!28 = !DILocation(line: 3, column: 15, scope: !12, atomGroup: 4, atomRank: 1)
!29 = !DILocation(line: 4, column: 7, scope: !12, atomGroup: 5, atomRank: 1)
!30 = !DILocation(line: 6, column: 3, scope: !12, atomGroup: 7, atomRank: 1)
!31 = !DILocation(line: 2, column: 32, scope: !12)
!32 = !DILocation(line: 2, column: 32, scope: !12, atomGroup: 6, atomRank: 2)
!33 = !DILocation(line: 2, column: 32, scope: !12, atomGroup: 6, atomRank: 1)
!34 = distinct !{!34, !23, !35, !36}
!35 = !DILocation(line: 6, column: 3, scope: !12)
!36 = !{!"llvm.loop.mustprogress"}
!37 = !DILocation(line: 7, column: 10, scope: !12)
!38 = !DILocation(line: 7, column: 12, scope: !12, atomGroup: 8, atomRank: 3)
!39 = !DILocation(line: 7, column: 12, scope: !12, atomGroup: 8, atomRank: 2)
!40 = !DILocation(line: 7, column: 3, scope: !12, atomGroup: 8, atomRank: 1)
!41 = !DILocation(line: 8, column: 1, scope: !12, atomGroup: 9, atomRank: 2)
!42 = !DILocation(line: 8, column: 1, scope: !12, atomGroup: 9, atomRank: 1)
