// Runs in the rendered page, to move the view and mark the selection. Plain links and CSS show a node's details.
const drawing = /** @type {SVGSVGElement} */ (document.querySelector('svg#drawing'));
const search = /** @type {HTMLInputElement} */ (document.querySelector('#search'));
const nodes = /** @type {SVGAElement[]} */ ([...drawing.querySelectorAll('.node')]);
const links = /** @type {SVGGElement[]} */ ([...drawing.querySelectorAll('.link')]);
const { width, height } = drawing.viewBox.baseVal;
const MARGIN = 36;
/** Below this scale the labels cannot be read. */
const LEGIBLE = 0.5;
/** The drawing's point in the middle of the window, and its scale. */
const view = { x: 0, y: 0, scale: 1 };
let dragged = 0;

/** @param {Partial<typeof view>} change */
function moveView(change) {
  const { x, y, scale } = Object.assign(view, change);
  const [across, down] = [drawing.clientWidth / scale, drawing.clientHeight / scale];
  drawing.setAttribute('viewBox', `${x - across / 2} ${y - down / 2} ${across} ${down}`);
  drawing.classList.toggle('distant', scale < LEGIBLE / 2);
}

function fit() {
  const room = Math.min((drawing.clientWidth - 2 * MARGIN) / width, (drawing.clientHeight - 2 * MARGIN) / height);
  moveView({ x: width / 2, y: height / 2, scale: Math.max(0.005, Math.min(room, 1.2)) });
}

/** Keeps the point that is `dx` and `dy` pixels from the middle where it is. @param {number} factor */
function zoom(factor, dx = 0, dy = 0) {
  const scale = Math.max(0.005, Math.min(view.scale * factor, 3));
  const shift = 1 / view.scale - 1 / scale;
  moveView({ scale, x: view.x + dx * shift, y: view.y + dy * shift });
}

function select() {
  const key = location.hash.slice(1);
  const chosen = nodes.find((node) => node.dataset.key === key);
  const own = new Set(links.filter(({ dataset }) => dataset.from === key || dataset.to === key));
  const near = new Set([key, ...[...own].flatMap(({ dataset }) => [dataset.from, dataset.to])]);
  for (const link of links) link.classList.toggle('near', own.has(link));
  for (const node of nodes) {
    node.classList.toggle('near', near.has(node.dataset.key));
    node.classList.toggle('selected', node === chosen);
  }
  drawing.classList.toggle('focused', Boolean(chosen));
  if (chosen) reveal(chosen);
}

/** @param {SVGAElement} node */
function reveal(node) {
  const [box, room] = [node.getBoundingClientRect(), drawing.getBoundingClientRect()];
  const isInside = box.left > room.left && box.right < room.right && box.top > room.top && box.bottom < room.bottom;
  const { e: x, f: y } = node.transform.baseVal.getItem(0).matrix;
  if (!isInside || view.scale < LEGIBLE) moveView({ x, y, scale: Math.max(view.scale, 0.8) });
}

function find() {
  const query = search.value.trim().toLowerCase();
  const textOf = (/** @type {SVGAElement} */ node) => document.getElementById(node.dataset.key ?? '')?.textContent;
  const found = new Set(query ? nodes.filter((node) => textOf(node)?.toLowerCase().includes(query)) : nodes);
  for (const node of nodes) node.classList.toggle('unmatched', !found.has(node));
  return [...found].find((node) => node.textContent?.toLowerCase().includes(query)) ?? [...found][0];
}

drawing.addEventListener('pointerdown', () => {
  dragged = 0;
});
drawing.addEventListener('pointermove', ({ buttons, movementX, movementY }) => {
  if (buttons !== 1) return;
  dragged += Math.hypot(movementX, movementY);
  moveView({ x: view.x - movementX / view.scale, y: view.y - movementY / view.scale });
});
drawing.addEventListener('dragstart', (event) => event.preventDefault());
drawing.addEventListener('click', (event) => {
  if (dragged > 5 && event.detail > 0) event.preventDefault();
  else if (!(/** @type {Element} */ (event.target).closest('.node'))) location.hash = '';
});
drawing.addEventListener('wheel', (event) => {
  event.preventDefault();
  const { left, top, width: across, height: down } = drawing.getBoundingClientRect();
  zoom(Math.exp(-event.deltaY / 400), event.clientX - left - across / 2, event.clientY - top - down / 2);
});
search.addEventListener('input', find);
search.addEventListener('keydown', ({ key }) => {
  if (key === 'Enter') location.hash = find()?.dataset.key ?? '';
});
document.querySelector('#in')?.addEventListener('click', () => zoom(1.5));
document.querySelector('#out')?.addEventListener('click', () => zoom(1 / 1.5));
document.querySelector('#fit')?.addEventListener('click', fit);
addEventListener('keydown', ({ key }) => {
  if (key === 'Escape') location.hash = '';
});
addEventListener('resize', () => moveView({}));
addEventListener('hashchange', select);
fit();
select();
