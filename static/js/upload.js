// Send files a few at a time, with their folders, and show how far the upload has come.

const FILES_PER_REQUEST = 100;
const BYTES_PER_REQUEST = 50e6;

const form = document.getElementById("upload");
const [bar, status, button] = ["progress", "[role=status]", "button"].map((s) => form.querySelector(s));
const size = (files) => files.reduce((total, file) => total + file.size, 0);

form.querySelector("#folder").parentElement.hidden = false;

function* groups(files) {
  let group = [];
  for (const file of files) {
    if (group.length === FILES_PER_REQUEST || (group.length && size(group) + file.size > BYTES_PER_REQUEST)) {
      yield group;
      group = [];
    }
    group.push(file);
  }
  yield group;
}

function send(files, batch, report) {
  const data = new FormData();
  data.append("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  data.append("batch", batch);
  for (const file of files) {
    data.append("files", file, "file");
    data.append("names", file.webkitRelativePath || file.name);
  }
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", form.action);
    request.setRequestHeader("HX-Request", "true");
    request.upload.onprogress = (event) => report(event.loaded / event.total);
    request.onerror = () => reject(new Error("The connection was lost, or the server takes no files this large."));
    request.onload = () => {
      if (request.getResponseHeader("Content-Type") === "application/json") return resolve(JSON.parse(request.response));
      const said = new DOMParser().parseFromString(request.response, "text/html").querySelector(".mistake");
      const signedOut = request.status === 200 && "You are no longer signed in.";
      reject(new Error(said?.textContent || signedOut || `The server answered ${request.status} ${request.statusText}.`));
    };
    request.send(data);
  });
}

async function upload(files) {
  if (!files.length) throw new Error("Choose files or a folder first.");
  const large = files.find((file) => file.size > Number(form.dataset.largest));
  if (large) throw new Error(`“${large.name}” is too large to upload. Put it in the import folder.`);
  bar.max = size(files) || 1;
  let answer = { batch: "" };
  let sent = 0;
  for (const group of groups(files)) {
    answer = await send(group, answer.batch, (share) => (bar.value = sent + share * size(group)));
    sent += size(group);
  }
  return answer.preview;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const files = [...form.querySelectorAll("[type=file]")].flatMap((input) => [...input.files]);
  Object.assign(status, { className: "", textContent: "Uploading…" });
  button.disabled = true;
  bar.hidden = false;
  try {
    const preview = await upload(files);
    status.textContent = "Reading the first records…";
    location.assign(preview);
  } catch (error) {
    Object.assign(status, { className: "mistake", textContent: error.message });
    bar.hidden = true;
  }
  button.disabled = false;
});
