; flags: --passes inline --emit ir
define void @spins() {
  br label %again
again:
  br label %again
}

define void @returns() willreturn {
  ret void
}

define void @loses_its_promise() mustprogress {
  call void @spins()
  ret void
}

define void @keeps_its_promise() mustprogress {
  call void @returns()
  ret void
}
