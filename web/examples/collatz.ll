; How many steps until n reaches 1?
define i32 @collatz(i32 %start) {
entry:
  %n = alloca i32
  %steps = alloca i32
  store i32 %start, ptr %n
  store i32 0, ptr %steps
  br label %test

test:
  %x = load i32, ptr %n
  %more = icmp ugt i32 %x, 1
  br i1 %more, label %body, label %done

body:
  %bit = urem i32 %x, 2
  %isOdd = icmp ne i32 %bit, 0
  br i1 %isOdd, label %odd, label %even

odd:
  %triple = mul i32 %x, 3
  %up = add i32 %triple, 1
  store i32 %up, ptr %n
  br label %count

even:
  %half = udiv i32 %x, 2
  store i32 %half, ptr %n
  br label %count

count:
  %old = load i32, ptr %steps
  %new = add i32 %old, 1
  store i32 %new, ptr %steps
  br label %test

done:
  %result = load i32, ptr %steps
  ret i32 %result
}
