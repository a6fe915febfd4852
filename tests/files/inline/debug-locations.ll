; flags: --passes 'inline' --emit ir --remarks
; Instructions, records and a loop's own place are all marked as reached through the call.
define void @callee(i32 %n) !dbg !3 {
entry:
    #dbg_value(i32 %n, !5, !DIExpression(), !6)
  br label %loop, !dbg !6
loop:
  %done = call i1 @poll(), !dbg !6
  br i1 %done, label %exit, label %loop, !dbg !6, !llvm.loop !8
exit:
  ret void, !dbg !6
}

define void @caller() !dbg !4 {
  call void @callee(i32 7), !dbg !7
  ret void, !dbg !7
}

declare i1 @poll()

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "f.c", directory: ".")
!3 = distinct !DISubprogram(name: "callee", file: !2, line: 1, type: !9, spFlags: DISPFlagDefinition, unit: !1)
!4 = distinct !DISubprogram(name: "caller", file: !2, line: 5, type: !9, spFlags: DISPFlagDefinition, unit: !1)
!5 = !DILocalVariable(name: "n", arg: 1, scope: !3)
!6 = !DILocation(line: 2, scope: !3)
!7 = !DILocation(line: 6, scope: !4)
!8 = distinct !{!8, !6}
!9 = !DISubroutineType(types: !{})
