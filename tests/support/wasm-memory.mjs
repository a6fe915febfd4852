/** Gives a list that gains the memory of each wasm instance made from now on. */
export function watchMemories() {
  const memories = [];
  WebAssembly.Instance = class extends WebAssembly.Instance {
    constructor(...args) {
      super(...args);
      memories.push(Object.values(this.exports).find((item) => item instanceof WebAssembly.Memory));
    }
  };
  return memories;
}
