// A notebook that is saved in the browser hides the site's copy, and so would hide every correction.

// The same digest as `edition_of` in __init__.py.
async function editionOf(model) {
  const text = [...model.cells].map((cell) => cell.sharedModel.getSource()).join("\0");
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)));
  return [...digest.slice(0, 4)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function fetchPublished(path) {
  const address = `../files/${path.split("/").map(encodeURIComponent).join("/")}`;
  return (await fetch(address, { cache: "no-cache" })).json();
}

// Replaces an old notebook that is untouched. Beside one with work in it, offers the new copy.
export async function offerCorrection(contents, context, edition, notice) {
  const { model, path } = context;
  const began = model.getMetadata("btlab_edition");
  if (!began || began === edition) return;
  const content = await fetchPublished(path);
  if ((await editionOf(model)) === began) {
    model.fromJSON(content);
    return context.save();
  }
  const copy = path.replace(/\.ipynb$/, `-new-${edition}.ipynb`);
  notice.hidden = false;
  notice.querySelector("button").onclick = async () => {
    await contents.get(copy, { content: false }).catch(() => contents.save(copy, { type: "notebook", format: "json", content }));
    await context.save();
    location.search = new URLSearchParams({ path: copy });
  };
}
