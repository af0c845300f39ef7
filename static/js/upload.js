// Sends a folder, or any number of files, as one bundle and a listing of its paths and sizes.

const folderField = document.querySelector("[data-folder]");
const form = folderField.closest("form");
const status = form.querySelector("[data-upload-status]");
const pickers = [form.elements.uploads, form.elements.folder];
const mostBytes = Number(folderField.dataset.mostBytes);
const mostPasted = Number(folderField.dataset.mostPasted);

function put(input, parts) {
  const transfer = new DataTransfer();
  if (parts) transfer.items.add(new File(parts, input.name));
  input.files = transfer.files;
}

function say(message, isError) {
  status.textContent = message;
  status.classList.toggle("error", isError);
  status.hidden = false;
}

form.addEventListener("submit", (event) => {
  const files = pickers.flatMap((picker) => [...picker.files]);
  if (files.reduce((bytes, file) => bytes + file.size, 0) > mostBytes) {
    event.preventDefault();
    return say(`This is over the limit of ${mostBytes / 2 ** 30} GB. Zip it, or send it in parts.`, true);
  }
  if (new Blob([form.elements.documents.value, form.elements.summary.value]).size > mostPasted) {
    event.preventDefault();
    return say(`Pasted text may be up to ${mostPasted / 2 ** 20} MB. Upload this as files.`, true);
  }
  const listing = files.map((file) => [file.webkitRelativePath || file.name, file.size]);
  put(form.elements.bundle, files.length && files);
  put(form.elements.listing, files.length && [JSON.stringify(listing)]);
  say("Uploading…", false);
});

form.addEventListener("formdata", (event) => event.formData.delete("uploads"));
addEventListener("pageshow", () => (status.hidden = true));
folderField.hidden = false;
