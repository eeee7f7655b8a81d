// Users' text reaches the page only as text nodes.

const SVG = "http://www.w3.org/2000/svg";
const NAME_CHARS = 26;
const SMALLEST_SCALE = 0.75; // a wider graph scrolls instead
const ruler = document.createElement("canvas").getContext("2d");

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function measure(text, size) {
  ruler.font = `${size}px system-ui, sans-serif`;
  return ruler.measureText(text).width;
}

// Names often differ only at their ends.
function shorten(name) {
  const letters = [...name];
  const half = NAME_CHARS / 2;
  return letters.length > NAME_CHARS ? [...letters.slice(0, half), "…", ...letters.slice(1 - half)].join("") : name;
}

function layOut({ nodes, edges }) {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: "LR", nodesep: 12, edgesep: 8, ranksep: 40, marginx: 8, marginy: 8 });
  nodes.forEach((node, number) => {
    const width = Math.max(measure(shorten(node.name), 13), measure(node.kind, 11)) + 18;
    graph.setNode(String(number), { ...node, width, height: 40 });
  });
  for (const [source, target, type, marked] of edges) {
    // Every edge from a bundle is a component, so saying so adds nothing.
    const label = type === "component" ? "" : shorten(type);
    const size = { width: measure(label, 11), height: label ? 12 : 0, labelpos: "c" };
    graph.setEdge(String(source), String(target), { text: label, marked, weight: marked ? 8 : 1, ...size });
  }
  dagre.layout(graph);
  return graph;
}

function drawEdge(svg, edge, source, target) {
  const start = { x: source.x + source.width / 2, y: source.y };
  const end = { x: target.x - target.width / 2, y: target.y };
  const points = [start, ...edge.points.slice(1, -1), end];
  const curves = points.slice(1).map((to, index) => {
    const from = points[index];
    const middle = (from.x + to.x) / 2;
    return `C${middle},${from.y} ${middle},${to.y} ${to.x},${to.y}`;
  });
  const group = add(svg, "g", { class: edge.marked ? "edge marked" : "edge" });
  add(group, "path", { d: `M${start.x},${start.y} ${curves.join(" ")}` });
  if (edge.text) add(group, "text", { x: edge.x, y: edge.y - 5 }, edge.text);
}

function drawNode(svg, node, panel) {
  const { width, height } = node;
  const group = add(svg, "g", { class: `node ${node.mark}`, transform: `translate(${node.x} ${node.y})`, tabindex: 0 });
  for (const shift of node.count > 1 ? [6, 3, 0] : [0]) {
    add(group, "rect", { x: shift - width / 2, y: shift - height / 2, width, height });
  }
  add(group, "title", {}, node.name);
  add(group, "text", { y: -2 }, shorten(node.name));
  add(group, "text", { y: 13, class: "kind" }, node.kind);
  for (const event of ["click", "focus"]) group.addEventListener(event, () => listMembers(node, panel));
}

function listMembers(node, panel) {
  panel.replaceChildren();
  for (const [digest, kind, name] of node.members) {
    const line = add(panel, "div");
    add(line, "code", {}, digest);
    line.append(` ${kind} `);
    add(line, "b", {}, name);
  }
  if (node.count > node.members.length) add(panel, "small", {}, `and ${node.count - node.members.length} more`);
}

function draw(release) {
  const figure = release.querySelector("figure");
  if (!release.open || figure.querySelector("svg")) return;
  const graph = layOut(JSON.parse(figure.querySelector("script").textContent));
  const { width, height } = graph.graph();
  const svg = figure.appendChild(document.createElementNS(SVG, "svg"));
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  Object.assign(svg.style, { maxWidth: `${width}px`, minWidth: `${width * SMALLEST_SCALE}px` });
  const edges = graph.edges().sort((a, b) => graph.edge(a).marked - graph.edge(b).marked);
  for (const edge of edges) drawEdge(svg, graph.edge(edge), graph.node(edge.v), graph.node(edge.w));
  for (const node of graph.nodes()) drawNode(svg, graph.node(node), release.querySelector(".members"));
}

// The page's policy forbids style attributes, so positions arrive as data.
for (const mark of document.querySelectorAll("[data-left]")) {
  mark.style.left = `${mark.dataset.left}%`;
  if (mark.dataset.width) mark.style.width = `${mark.dataset.width}%`;
}

const releases = document.querySelectorAll(".release");
for (const release of releases) {
  release.addEventListener("toggle", () => draw(release));
  draw(release);
}

document.getElementById("filter").addEventListener("input", ({ target }) => {
  const wanted = target.value.trim().toLowerCase();
  for (const release of releases) release.hidden = !release.dataset.search.toLowerCase().includes(wanted);
});
