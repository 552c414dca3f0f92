// A classic script, so that a stored theme applies before the first paint.
{
  const root = document.documentElement;
  // A browser that blocks storage throws. The choice then lasts until a reload.
  const withStorage = (use) => {
    try {
      use(localStorage);
    } catch {}
  };
  withStorage(({ theme }) => theme && (root.dataset.theme = theme));
  addEventListener("click", ({ target }) => {
    if (target.id !== "theme") return;
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = dark ? "light" : "dark";
    withStorage((storage) => (storage.theme = root.dataset.theme));
  });
}
