; flags: --passes instcombine --emit ir --remarks
declare double @pow(double, double)
declare double @sqrt(double)
declare void @use(...)

define void @folded(double %x) {
  %square = call double @pow(double %x, double 2.0)
  %cube = call afn double @pow(double %x, double 3.0)
  %root = call nsz ninf double @pow(double %x, double 0.5)
  %exact = call double @pow(double 2.0, double -10.0)
  %three = call double @sqrt(double 9.0)
  call void (...) @use(double %square, double %cube, double %root, double %exact, double %three)
  ret void
}

define void @kept(double %x) {
  %cube = call double @pow(double %x, double 3.0)
  %root = call double @pow(double %x, double 0.5)
  %rounded = call double @pow(double 3.0, double 60.0)
  %invalid = call double @sqrt(double -1.0)
  call void (...) @use(double %cube, double %root, double %rounded, double %invalid)
  ret void
}
