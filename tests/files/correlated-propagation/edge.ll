; flags: --passes correlated-propagation --emit ir --remarks
define i1 @f(ptr %p, i1 %other) {
entry:
  %found = icmp ne ptr %p, null
  br i1 %found, label %look, label %done
look:
  br label %done
done:
  %known = phi i1 [ %found, %entry ], [ %other, %look ]
  ret i1 %known
}
