; flags: --passes inferattrs,instcombine,gvn --emit ir --remarks
declare double @pow(double, double)
declare ptr @malloc(i64)
declare ptr @__errno_location()

define i32 @overflows(double %x, ptr %out) {
  %errno = call ptr @__errno_location()
  store i32 0, ptr %errno
  %square = call double @pow(double %x, double 2.0)
  %error = load i32, ptr %errno
  ret i32 %error
}
