// The domain, policy and noise controls.

import { call } from "./api.js";
import { byId, fill } from "./dom.js";
import { percent } from "./format.js";

const domainPicker = byId("domain");
const policyPicker = byId("policy");
const noiseSlider = byId("noise");

let domains = [];

export const chosenDomain = () => domains.find(({ name }) => name === domainPicker.value);
export const chosenPolicy = () => policyPicker.value;
export const chosenNoise = () => noiseSlider.value / 100;

/** Offers what the service has now, and keeps the choices that still stand. */
export async function refreshPickers() {
  domains = await call("domains");
  const models = await call("models");
  offer(domainPicker, domains.map(({ name }) => new Option(name, name)));
  const domain = domainPicker.value;
  const fitting = models.filter(({ serving }) => Object.hasOwn(serving, domain));
  const options = fitting.map(({ name, serving }) => new Option(serving[domain], name));
  offer(policyPicker, options, "default");
}

function offer(picker, options, fallback) {
  const wanted = [picker.value, fallback, options[0]?.value];
  fill(picker, options);
  picker.value = wanted.find((value) => options.some((option) => option.value === value));
}

export function onChoice(listener) {
  domainPicker.addEventListener("change", listener);
  policyPicker.addEventListener("change", listener);
}

noiseSlider.addEventListener("input", () => {
  byId("noise-level").textContent = noiseSlider.ariaValueText = percent(chosenNoise());
});
