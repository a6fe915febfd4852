// Modules that are large in one way each. `@f(i32)` is the function, and `expected` what it returns for 7.
import { callShapes } from "./calls.mjs";
import { flowShapes } from "./flow.mjs";
import { joinShapes } from "./joins.mjs";
import { valueShapes } from "./values.mjs";

export const shapes = { ...flowShapes, ...joinShapes, ...callShapes, ...valueShapes };
