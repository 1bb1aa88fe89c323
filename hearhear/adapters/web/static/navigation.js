// Moving between the page's views without loading it again.

export const debateAddress = (id) => `/?debate=${encodeURIComponent(id)}`;

export function go(address) {
  history.pushState(null, "", address);
  scrollTo(0, 0);
  dispatchEvent(new PopStateEvent("popstate"));
}

document.addEventListener("click", (event) => {
  const address = event.target.closest("a")?.getAttribute("href") ?? "";
  if (!/^\/(\?|$)/.test(address) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(address);
});
