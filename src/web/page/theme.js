// Light and dark. A canvas can't follow the style sheet, so drawings are made again when the theme changes.

const system = matchMedia("(prefers-color-scheme: dark)");

/** @type {{draw: () => () => void, erase?: () => void}[]} */
let drawings = [];

/** A colour of the style sheet. @param {string} name */
export const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** Draws once the element is on the page. @param {Element} element @param {() => () => void} draw Gives its undoing. */
export function drawing(element, draw) {
  requestAnimationFrame(() => element.isConnected && drawings.push({ draw, erase: draw() }));
}

export function eraseDrawings() {
  drawings.forEach(({ erase }) => erase?.());
  drawings = [];
}

/** @param {HTMLElement} button */
export function followTheme(button) {
  function apply() {
    const theme = localStorage.getItem("theme") ?? (system.matches ? "dark" : "light");
    document.documentElement.dataset.theme = theme;
    button.textContent = theme === "dark" ? "Light" : "Dark";
    button.ariaLabel = `Switch to the ${button.textContent.toLowerCase()} theme`;
    for (const drawing of drawings) {
      drawing.erase?.();
      drawing.erase = drawing.draw();
    }
  }
  button.onclick = () => {
    localStorage.setItem("theme", document.documentElement.dataset.theme === "dark" ? "light" : "dark");
    apply();
  };
  system.onchange = apply;
  apply();
}
