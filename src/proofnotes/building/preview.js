// Added to each page by `proofnotes preview`. It polls, since a browser allows few open streams.
(() => {
  const loaded = document.currentScript.dataset.version;
  const overlay = document.createElement("pre");
  overlay.id = "proofnotes-problem";
  overlay.setAttribute("role", "alert");
  overlay.style.cssText =
    "position:fixed;inset:0;z-index:2147483647;margin:0;padding:2rem;overflow:auto;" +
    "white-space:pre-wrap;font:15px/1.5 monospace;color:#fff;background:#2a0f14f5";

  async function look() {
    try {
      const state = await fetch(`/__proofnotes/state?${location.pathname}`);
      const { problem, version } = await state.json();
      if (!problem) overlay.remove();
      else if (overlay.textContent !== problem || !overlay.isConnected) {
        overlay.textContent = problem;
        document.body.append(overlay);
      }
      if (!problem && version && version !== loaded) return location.reload();
    } catch {
      // The server has stopped, and may come back.
    }
    setTimeout(look, 200);
  }
  look();
})();
