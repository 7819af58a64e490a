for (const section of document.querySelectorAll(".errors")) {
  const form = section.querySelector("form");
  const errors = [...section.querySelectorAll(".error")];
  const filter = () => {
    const { words, truth, predicted, slice, shown } = form.elements;
    for (const error of errors) {
      const text = error.querySelector(".sail-text").textContent.toLowerCase();
      error.hidden = !(
        text.includes(words.value.trim().toLowerCase()) &&
        ["", error.dataset.truth].includes(truth.value) &&
        ["", error.dataset.predicted].includes(predicted.value) &&
        (!slice.value || error.dataset.slices.split(" ").includes(slice.value))
      );
    }
    shown.value = `${errors.filter((error) => !error.hidden).length} of ${errors.length}`;
  };
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  filter();
}
