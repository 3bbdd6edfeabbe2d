// The rules, with no drawing. A game is a list of steps, of which the first is the start.
const EMPTY = 0, BLOCK = 1, START = 2, GOAL = 3, TNT = 4;
const WAYS = { up: [-1, 0], right: [0, 1], down: [1, 0], left: [0, -1] };

function firstStep(cells) {
  const row = cells.findIndex((line) => line.includes(START));
  return { to: [row, cells[row].indexOf(START)], clears: [], sticks: 0 };
}

// The step that a throw or a "blast" adds to the game, or null if that move is not allowed.
function nextStep(cells, steps, move) {
  const { to: [row, col], sticks, won, lost } = steps.at(-1);
  if (won || lost) return null;
  const cleared = new Set(steps.flatMap((step) => step.clears).map(String));
  const at = (r, c) => (cleared.has(`${r},${c}`) ? EMPTY : cells[r]?.[c]);
  if (move === "blast") {
    const clears = Object.values(WAYS).map(([down, right]) => [row + down, col + right]).filter((cell) => at(...cell) === BLOCK);
    return sticks ? { to: [row, col], clears, sticks: sticks - 1 } : null;
  }
  const [down, right] = WAYS[move], picked = [];
  if (at(row + down, col + right) === BLOCK) return null;
  for (let r = row + down, c = col + right; ; r += down, c += right) {
    const held = sticks + picked.length;
    if (at(r, c) === undefined) return { to: [r, c], clears: picked, sticks: held, lost: true };
    if (at(r, c) === GOAL) return { to: [r, c], clears: picked, sticks: held, won: true };
    if (at(r, c) === BLOCK) return { to: [r - down, c - right], clears: [...picked, [r, c]], sticks: held };
    if (at(r, c) === TNT) picked.push([r, c]);
  }
}
