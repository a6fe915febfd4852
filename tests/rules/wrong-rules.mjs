// One for each way in which a rule can be wrong.
export const wrongRules = `
wrong-value: sub (or %a, %b), (and %a, %b) => and %a, %b
wrong-without-flag: icmp sgt (add %x, 1), %x => true
wrong-flag: add (add %x, C1), C2 => add nsw %x, C1 + C2
wrong-kept-flag: add nsw? (add nsw? %x, C1), C2 => add nsw? %x, C1 + C2
wrong-for-negatives: sdiv %x, C if is_power_of_2(C) => ashr %x, log2(C)
wrong-for-poison: select %a, %b, false => and %a, %b
wrong-by-trapping: select (icmp eq %y, 0), 0, (and %x, 0) => sub (udiv %x, %y), (udiv %x, %y)
wrong-predicate: icmp P (zext %x), (zext %y) => icmp P %x, %y
wrong-condition: and %x, C if %x u< C => %x
wrong-when-wide: and %x, 127 => umin (and %x, SMAX), 127
wrong-zero: fadd %x, 0.0 => %x
wrong-nan: fmul nsz %x, 0.0 => 0.0
wrong-rounding: fsub (fadd %x, %y), %y => %x
`;
