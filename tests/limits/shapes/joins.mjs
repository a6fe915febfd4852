// Many edges that meet, and many variables that cross them.
import { define, list, opaque, sized, sumBelow, times } from "./writing.mjs";

/** A switch on `%x`, whose case `index` runs `arm(index)` from the block `%arm<index>`. */
const dispatch = (count, arm) =>
  `switch i32 %x, label %join [\n${times(count, (index) => `i32 ${index}, label %arm${index}`)}\n]
${times(count, (index) => `arm${index}:\n${arm(index)}`)}`;

export const joinShapes = {
  "tail calls that share a return": sized(30_000, (count) => ({
    ir: `${opaque}${define(`entry:
${dispatch(count, (index) => `%r${index} = call i32 @twice(i32 ${index + 1})\nbr label %join`)}
join:\n%result = phi i32 [ 0, %entry ], ${list(count, (index) => `[ %r${index}, %arm${index} ]`)}\nret i32 %result`)}`,
    expected: 16,
  })),

  "switches and loops that share an exit": sized(5000, (count) => ({
    ir: `${opaque}${define(`entry:
${dispatch(
  count,
  (
    index,
  ) => `%n${index} = phi i32 [ 1, %entry ], [ %m${index}, %arm${index} ]\n%m${index} = call i32 @twice(i32 %n${index})
switch i32 %m${index}, label %arm${index} [ i32 64, label %join i32 ${100 + index}, label %join ]`,
)}
join:\n%result = phi i32 [ 0, %entry ], ${list(count * 2, (index) => `[ %n${index >> 1}, %arm${index >> 1} ]`)}
ret i32 %result`)}`,
    expected: 32,
  })),

  "a ladder of tests that fold": sized(30_000, (count) => ({
    ir: `${opaque}${define(`%v0 = add i32 %x, 0\nbr label %rung0
${times(count, (index) => `rung${index}:\n%v${index + 1} = xor i32 %v${index}, ${index}\nbr i1 true, label %rung${index + 1}, label %join`)}
rung${count}:\nbr label %join
join:\n%result = phi i32 ${list(count + 1, (index) => `[ %v${index}, %rung${index} ]`)}\nret i32 %result`)}`,
    // Four numbers from a multiple of four cancel.
    expected: 7,
  })),

  "a machine of many states": sized(15_000, (count) => {
    const successors = (state) => [(state + 1) % count, (state * 11 + 3) % count, state >> 1];
    let state = 0;
    for (let fuel = 69; fuel > 0; fuel--) {
      state = successors(state)[Math.min(fuel & 3, 2)];
    }
    return {
      ir: define(`%fuel = alloca i32\n%full = mul i32 %x, 10\nstore i32 %full, ptr %fuel\nbr label %state0
${times(count, (index) => {
  const [first, second, third] = successors(index);
  return `state${index}:\n%had${index} = load i32, ptr %fuel\n%has${index} = sub i32 %had${index}, 1
store i32 %has${index}, ptr %fuel\n%low${index} = and i32 %has${index}, 3\n%dry${index} = icmp eq i32 %has${index}, 0
%way${index} = select i1 %dry${index}, i32 9, i32 %low${index}
switch i32 %way${index}, label %state${third} [ i32 0, label %state${first} i32 1, label %state${second} i32 9, label %stop${index} ]
stop${index}:\nret i32 ${index}`;
})}`),
      expected: state,
    };
  }),

  "values that live across many branches, in a loop": sized(10_000, (count) => ({
    ir: `${opaque}${define(`entry:
${times(count, (index) => `%k${index} = call i32 @twice(i32 ${index})`)}\nbr label %again
again:\n%round = phi i32 [ 0, %entry ], [ %next, %test${count} ]\n%s0 = phi i32 [ 0, %entry ], [ %s${count}, %test${count} ]
br label %test0\ntest0:
${times(
  count,
  (index) => `%c${index} = icmp ne i32 %x, ${index}\nbr i1 %c${index}, label %take${index}, label %test${index + 1}
take${index}:\n%d${index} = call i32 @twice(i32 %k${index})\n%t${index} = add i32 %s${index}, %d${index}\nbr label %test${index + 1}
test${index + 1}:\n%s${index + 1} = phi i32 [ %s${index}, %test${index} ], [ %t${index}, %take${index} ]`,
)}
%next = add i32 %round, 1\n%more = icmp ult i32 %next, %x\nbr i1 %more, label %again, label %done\ndone:\nret i32 %s${count}`)}`,
    expected: ((sumBelow(count) - 7) * 28) | 0,
  })),

  "variables that all meet at one exit": sized(5000, (count) => ({
    ir: `${opaque}${define(`${times(count, (index) => `%slot${index} = alloca i32\nstore i32 1, ptr %slot${index}`)}
br label %try0
${times(
  count,
  (index) => `try${index}:\n%got${index} = call i32 @twice(i32 ${index})\nstore i32 %got${index}, ptr %slot${index}
%bad${index} = icmp ugt i32 %got${index}, %x\nbr i1 %bad${index}, label %try${count}, label %try${index + 1}`,
)}
try${count}:\n%s0 = add i32 0, 0
${times(count, (index) => `%l${index} = load i32, ptr %slot${index}\n%s${index + 1} = add i32 %s${index}, %l${index}`)}
ret i32 %s${count}`)}`,
    expected: 20 + count - 5,
  })),

  "a variable in each arm of nested choices": sized(8000, (count) => ({
    ir: `${opaque}${define(`${times(count, (index) => `%slot${index} = alloca i32`)}\nbr label %if0
${times(
  count,
  (index) => `if${index}:\n%v${index} = call i32 @twice(i32 ${index})\nstore i32 %v${index}, ptr %slot${index}
%c${index} = icmp ugt i32 %v${index}, %x\nbr i1 %c${index}, label %then${index}, label %if${index + 1}
then${index}:\n%l${index} = load i32, ptr %slot${index}\nbr label %end${index}
end${index}:\n%r${index} = phi i32 [ %l${index}, %then${index} ], [ %e${index + 1}, %${index + 1 < count ? "end" : "if"}${index + 1} ]
%e${index} = add i32 %r${index}, 1\n${index > 0 ? `br label %end${index - 1}` : "ret i32 %e0"}`,
)}
if${count}:\n%e${count} = add i32 %x, 0\nbr label %end${count - 1}`)}`,
    expected: 13,
  })),
};
