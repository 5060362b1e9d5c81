// A control for each parameter.

// By parameter: the numbers that are uniforms, the values that choose a plan, and the pictures that the user gave.
const numbers = new Map();
const settings = new Map();
const chosenImages = new Map();

const create = (tag, properties) => Object.assign(document.createElement(tag), properties);
const tidy = (number) => +number.toPrecision(4);

function addControl({ name, help, type, range, value, numbers: live, settings: choices }, onChange) {
  const group = create("fieldset", { title: help });
  const shown = create("output");
  group.appendChild(create("legend")).append(create("span", { textContent: name }), shown);
  const add = (tag, properties, onInput) => {
    const element = group.appendChild(create(tag, { ariaLabel: name, ...properties }));
    element.addEventListener("input", async () => {
      await onInput(element);
      onChange();
    });
    return element;
  };
  const show = () => (shown.value = range ? live.map(tidy).join(", ") : "");
  const number = (at, [min, max] = []) => {
    const kind = min == null ? { type: "number" } : { type: "range", min, max };
    return add("input", { ...kind, step: type == "int" ? 1 : "any", value: live[at] }, (it) => {
      live[at] = +it.value;
      show();
    });
  };
  const color = (at) => {
    const hex = live.slice(at, at + 3).map((it) =>
      Math.round(Math.min(Math.max(it, 0), 1) * 255)
        .toString(16)
        .padStart(2, "0"),
    );
    add("input", { type: "color", value: `#${hex.join("")}` }, (it) => {
      live.splice(at, 3, ...it.value.match(/\w\w/g).map((pair) => parseInt(pair, 16) / 255));
    });
  };
  const every = (stride) => [...live.keys()].filter((at) => at % stride == 0);

  if (live) numbers.set(name, live);
  if (choices) settings.set(name, value);
  if (type == "bool" && (live || choices)) {
    add("input", { type: "checkbox", checked: value }, (it) =>
      live ? (live[0] = +it.checked) : settings.set(name, it.checked),
    );
  } else if (choices) {
    const options = choices.map((it) => new Option(it, it, false, it == value));
    add("select", {}, (it) => settings.set(name, choices[it.selectedIndex])).append(...options);
  } else if (type == "image") {
    add("input", { type: "file", accept: "image/*,video/*" }, async ({ files: [blob] }) => {
      if (!blob) return chosenImages.delete(name);
      const kind = blob.type.startsWith("video") ? "video" : "image";
      const isData = player.variant.images.some(({ param, isData }) => param == name && isData);
      chosenImages.set(name, await loadPageMedia({ kind, blob, appliesProfile: !isData }));
    });
  } else if (!live) {
    add("input", { value: JSON.stringify(value), disabled: true, title: "To change it, export again with --set." });
  } else if (type == "color") {
    color(0);
    number(3, [0, 1]).title = "alpha";
  } else if (type == "gradient") {
    // A stop is a place and a colour, and a point of a curve is an x and a y.
    every(5).forEach((stop) => color(stop + 1));
  } else if (type == "curve") {
    every(2).forEach((point) => (number(point + 1).title = `at ${live[point]}`));
  } else {
    every(1).forEach((at) => number(at, range ?? []));
    show();
  }
  document.querySelector("aside").append(group);
}
