; flags: --passes dce --emit legal-ir --remarks
declare double @sqrt(double)

define double @root(i32 %a, i32 %b, double %x) {
entry:
  %positive = icmp sgt i32 %a, 0
  %small = icmp ult i32 %b, 10
  %both = and i1 %positive, %small
  br i1 %both, label %take, label %done
take:
  %root = call double @sqrt(double %x)
  br label %done
done:
  %result = phi double [ %x, %entry ], [ %root, %take ]
  ret double %result
}
