export const source = "define i32 @scale(i32 %x) {\n  %y = mul i32 %x, 12345\n  ret i32 %y\n}\n";
