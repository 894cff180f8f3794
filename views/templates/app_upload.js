// Gradio runs this once, with the chooser's `element` and `trigger`.
const CHANGED = "The file was changed or moved on disk after you chose it. Choose it again.";
let current = { file: null, token: "", error: "" };

const deleteUpload = (token) => token && fetch(`uploads/${token}`, { method: "DELETE", keepalive: true }).catch(() => {});
// A browser refuses to read a file that was modified after it was chosen.
const isReadable = (file) => file.slice(0, 1).arrayBuffer().then(() => true, () => false);

async function uploadFile(file) {
  if (file.size > {{ limits.MAX_FILE_BYTES }}) {
    return { error: `${file.name} is larger than {{ limits.MAX_FILE_MEGABYTES }} MB; split it, or use the command lagcn report, which has no such limit` };
  }
  try {
    const headers = { "X-File-Name": encodeURIComponent(file.name) };
    return await (await fetch("uploads", { method: "POST", headers, body: file })).json();
  } catch {
    return { error: (await isReadable(file)) ? "The upload failed. Check that the server is running." : CHANGED };
  }
}

window.lagcnCheckFile = async () => {
  const isChanged = current.token && !(await isReadable(current.file));
  return [current.token, isChanged ? CHANGED : current.error];
};

element.addEventListener("change", async ({ target: input }) => {
  const [file] = input.files;
  if (!file) return;
  input.value = ""; // otherwise choosing the same file again would fire no event
  deleteUpload(current.token);
  const own = (current = { file, token: "", error: "" });
  const notice = element.querySelector(".lagcn-uploading");
  notice.hidden = false;
  Object.assign(own, await uploadFile(file));
  if (own !== current) return deleteUpload(own.token);
  notice.hidden = true;
  trigger("upload");
});
window.addEventListener("pagehide", (event) => event.persisted || deleteUpload(current.token));
