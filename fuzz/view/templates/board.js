// Draws one board in an <svg>, one unit to a cell, and shows a position on it.
class BoardView {
  constructor(svg, { cells, roles, labels, marks, titles }) {
    const rows = cells.length, cols = cells[0].length;
    const add = (parent, name, attributes, text) => {
      const element = document.createElementNS(svg.namespaceURI, name);
      for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
      if (text !== undefined) element.textContent = text;
      return parent.appendChild(element);
    };
    svg.replaceChildren();
    svg.setAttribute("viewBox", `0 0 ${cols} ${rows}`);
    svg.style.width = `min(${cols * Math.max(10, Math.min(64, 560 / Math.max(rows, cols)))}px, ${80 * cols / rows}vh)`;
    const numbers = cells.flat().filter(Number.isFinite), low = Math.min(...numbers), high = Math.max(...numbers);
    this.tiles = new Map();
    this.things = new Map();
    cells.forEach((line, y) => line.forEach((symbol, x) => {
      if (roles[y][x] === "gap") return add(svg, "rect", { class: "gap", x, y, width: 1, height: 1 });
      this.tiles.set(`${y},${x}`, add(svg, "rect", { class: "tile", x, y, width: 1, height: 1 }));
      const thing = add(svg, "g", { class: `thing ${roles[y][x]}` });
      this.things.set(`${y},${x}`, thing);
      const square = (fill) => add(thing, "rect", { x: x + .06, y: y + .06, width: .88, height: .88, rx: .1, fill });
      const disc = (r, fill) => add(thing, "circle", { cx: x + .5, cy: y + .5, r, fill });
      const label = (text, fill, size) => add(thing, "text", { x: x + .5, y: y + .5, fill, "font-size": size }, text);
      const letter = (usual) => (typeof symbol === "string" ? symbol : usual);
      ({
        floor() {},
        wall() { square("#46586b"); },
        start() { disc(.36, "#cdebd9"); label(letter("S"), "#1b7f4b", .45); },
        goal() { disc(.45, "#c0392b"); disc(.32, "#fff"); label(letter("G"), "#c0392b", .42); },
        item() { add(thing, "rect", { x: x + .1, y: y + .28, width: .8, height: .44, rx: .1, fill: "#e2571e" }); label(labels[symbol] ?? symbol, "#fff", .3); },
        other() { square("#e7d7f5"); label(symbol, "#6c3a9a", Math.min(.5, 1.3 / String(symbol).length)); },
        number() {
          square(`hsl(205 70% ${94 - 40 * ((symbol - low) / (high - low || 1) || 0)}%)`);
          label(symbol, "#1d2733", Math.min(.45, 1.3 / String(symbol).length));
        },
      })[roles[y][x]]();
    }));
    for (const [y, x, title] of titles) add(svg, "text", { class: "title", x: x + .05, y: y + .6, "font-size": .4 }, title);
    for (const [y, x, label] of marks) {
      const mark = add(svg, "g", { class: "mark" }), width = .14 + .17 * label.length;
      add(mark, "rect", { x: x + .02, y: y + .02, width, height: .36, rx: .1 });
      add(mark, "text", { x: x + .02 + width / 2, y: y + .2, "font-size": .27 }, label);
    }
    this.trail = add(svg, "polyline", { class: "trail" });
    this.stone = add(svg, "g", { class: "stone", visibility: "hidden" });
    add(this.stone, "circle", { cx: .5, cy: .5, r: .34, fill: "#8794a1", stroke: "#3b4754", "stroke-width": .05 });
    add(this.stone, "circle", { cx: .5, cy: .5, r: .2, fill: "#f4c430" });
  }

  // Shows the position after these steps, the first of which is the start.
  show(steps) {
    const among = (kind) => new Set(steps.flatMap((step) => step[kind] || []).map(String));
    const cleared = among("clears"), crumbled = among("crumbles");
    for (const [cell, thing] of this.things) thing.classList.toggle("gone", cleared.has(cell));
    for (const [cell, tile] of this.tiles) tile.classList.toggle("crumbled", crumbled.has(cell));
    this.trail.setAttribute("points", steps.map(({ to }) => `${to[1] + .5},${to[0] + .5}`).join(" "));
    const [row, col] = steps.at(-1).to;
    this.stone.setAttribute("visibility", "visible");
    this.stone.style.transform = `translate(${col}px, ${row}px)`;
  }
}
