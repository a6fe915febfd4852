// The loop nest of any directed graph, by Havlak's method. A loop is headed by the target of an edge that goes back up
// a depth-first search, so irreducible loops are loops like the others, with further entries at their sides.

export interface Edge {
  from: number;
  to: number;
}

export interface LoopNest {
  /** The nodes, in an order that only edges to a loop's header from inside it go against. */
  order: number[];
  /** The loops' headers, inner loops first. */
  headers: number[];
  /** For each node, the header of the innermost loop around it, not counting the one that it heads; else -1. */
  enclosing: Int32Array;
}

function search(nodeCount: number, edges: readonly Edge[]) {
  const successors = Array.from({ length: nodeCount }, (): number[] => []);
  for (const { from, to } of edges) {
    successors[from].push(to);
  }
  const preorder: number[] = [];
  const postorder: number[] = [];
  const entered = new Int32Array(nodeCount).fill(-1);
  const left = new Int32Array(nodeCount);
  const parents = new Int32Array(nodeCount).fill(-1);
  for (let root = 0; root < nodeCount; root++) {
    const stack = entered[root] < 0 ? [root] : [];
    while (stack.length > 0) {
      const node = stack[stack.length - 1];
      if (entered[node] < 0) {
        entered[node] = preorder.push(node) - 1;
      }
      const next = successors[node].pop();
      if (next === undefined) {
        left[node] = preorder.length;
        postorder.push(node);
        stack.pop();
      } else if (entered[next] < 0) {
        parents[next] = node;
        stack.push(next);
      }
    }
  }
  const isAncestor = (above: number, below: number) => entered[above] <= entered[below] && entered[below] < left[above];
  /** -1 where they are in different trees. It shortens the tree's paths, so headers must come in falling preorder. */
  const commonAncestor = (source: number, header: number) => {
    let ancestor = source;
    while (ancestor >= 0 && entered[ancestor] > entered[header]) {
      ancestor = parents[ancestor];
    }
    for (let node = source; node !== ancestor; ) {
      const next = parents[node];
      parents[node] = ancestor;
      node = next;
    }
    return ancestor;
  };
  return { preorder, postorder, isAncestor, commonAncestor };
}

export function findLoops(nodeCount: number, edges: readonly Edge[]): LoopNest {
  const { preorder, postorder, isAncestor, commonAncestor } = search(nodeCount, edges);
  const latches = Array.from({ length: nodeCount }, (): number[] => []);
  const entries = Array.from({ length: nodeCount }, (): number[] => []);
  for (const { from, to } of edges) {
    (isAncestor(to, from) ? latches : entries)[to].push(from);
  }

  // A finished loop stands for all its nodes.
  const representative = Int32Array.from({ length: nodeCount }, (_, node) => node);
  const find = (start: number) => {
    let node = start;
    while (representative[node] !== node) {
      representative[node] = representative[representative[node]];
      node = representative[node];
    }
    return node;
  };

  const headers: number[] = [];
  const enclosing = new Int32Array(nodeCount).fill(-1);
  // The source of a side entry can belong only to a loop that is headed at or above its common ancestor with the entered
  // one. It waits there, and is not handed up through each level of a deep nest.
  const waiting = new Map<number, Edge[]>();
  for (const header of preorder.toReversed()) {
    for (const { from, to } of waiting.get(header) ?? []) {
      entries[find(to)].push(from);
    }
    if (latches[header].length > 0) {
      headers.push(header);
    }
    const pending = latches[header];
    for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
      const member = find(next);
      if (member === header) {
        continue;
      }
      representative[member] = header;
      enclosing[member] = header;
      for (const predecessor of entries[member]) {
        if (isAncestor(header, predecessor)) {
          pending.push(predecessor);
          continue;
        }
        const ancestor = commonAncestor(predecessor, header);
        const edges = waiting.get(ancestor) ?? [];
        edges.push({ from: predecessor, to: header });
        waiting.set(ancestor, edges);
      }
    }
  }
  return { order: postorder.reverse(), headers, enclosing };
}
