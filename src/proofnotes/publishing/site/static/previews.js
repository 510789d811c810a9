// Shows what a reference points at while it has the pointer or the focus.
(() => {
  const GAP = 8;
  let box, timer;

  function hide() {
    box?.remove();
    box = null;
    document.querySelector('[aria-describedby="pn-preview"]')?.removeAttribute("aria-describedby");
  }

  function show(link) {
    hide();
    const template = document.querySelector(`template[data-preview="${CSS.escape(link.dataset.preview)}"]`);
    if (!template) return;
    box = Object.assign(document.createElement("div"), { id: "pn-preview", className: "pn-preview", role: "tooltip" });
    box.append(template.content.cloneNode(true));
    box.style.left = box.style.top = 0;
    document.body.append(box);
    proofnotes.typeset(box);
    proofnotes.fit(box);
    link.setAttribute("aria-describedby", box.id);

    const anchor = link.getBoundingClientRect();
    const furthest = document.documentElement.clientWidth - box.offsetWidth - GAP;
    const below = anchor.bottom + GAP + box.offsetHeight < innerHeight || anchor.top < box.offsetHeight + GAP;
    box.style.left = `${Math.max(GAP, Math.min(anchor.left + anchor.width / 2 - box.offsetWidth / 2, furthest))}px`;
    box.style.top = `${scrollY + (below ? anchor.bottom + GAP : anchor.top - GAP - box.offsetHeight)}px`;
  }

  function follow({ target, pointerType }) {
    if (pointerType === "touch") return;
    clearTimeout(timer);
    if (box?.contains(target)) return;
    const link = target.closest?.("a[data-preview]");
    timer = link ? setTimeout(show, 150, link) : setTimeout(hide, 200);
  }

  document.addEventListener("pointerover", follow);
  document.addEventListener("focusin", follow);
  document.addEventListener("keydown", (event) => event.key === "Escape" && hide());
  addEventListener("hashchange", () => (clearTimeout(timer), hide()));
})();
