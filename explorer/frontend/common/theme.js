// Light or dark: as the visitor chose, else as JupyterLab or the system has it. And whether the page is presented.

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

export function isDark() {
  const [chosen, lab] = [document.body.dataset.randomswapTheme, document.body.dataset.jpThemeLight];
  return chosen ? chosen === "dark" : lab ? lab === "false" : prefersDark.matches;
}

export const isPresenting = () => "randomswapScale" in document.body.dataset;

// Keeps `root` in the theme until `signal` aborts, and tells `changed` how to look up a colour of base.css.
export function followTheme(root, signal, changed = () => {}) {
  const apply = () => {
    root.dataset.theme = isDark() ? "dark" : "light";
    root.toggleAttribute("data-presenting", isPresenting());
    const [style, known] = [getComputedStyle(root), {}];
    changed({ dark: isDark(), colour: (name) => (known[name] ||= style.getPropertyValue(`--${name}`).trim()) });
  };
  const observer = new MutationObserver(apply);
  observer.observe(document.body, { attributeFilter: ["data-randomswap-theme", "data-jp-theme-light", "data-randomswap-scale"] });
  prefersDark.addEventListener("change", apply, { signal });
  signal.addEventListener("abort", () => observer.disconnect());
  apply();
}
