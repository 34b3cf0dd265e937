// The domain, policy and noise controls.

import { call } from "./api.js";
import { byId, fill } from "./dom.js";
import { percent } from "./format.js";
import { recall, remember } from "./storage.js";

const domainPicker = byId("domain");
const policyPicker = byId("policy");
const noiseSlider = byId("noise");

let domains = [];

export const chosenDomain = () => domains.find(({ name }) => name === domainPicker.value);
export const chosenPolicy = () => policyPicker.value;
export const chosenNoise = () => noiseSlider.value / 100;

/** Offers what the service has now, and keeps the choices that still stand. */
export async function refreshPickers(wantedDomain, wantedPolicy) {
  domains = await call("domains");
  const models = await call("models");
  offer(domainPicker, domains.map(({ name }) => new Option(name, name)), [wantedDomain, domainPicker.value]);
  const domain = domainPicker.value;
  const fitting = models.filter(({ serving }) => Object.hasOwn(serving, domain));
  const options = fitting.map(({ name, serving }) => new Option(serving[domain], name));
  offer(policyPicker, options, [wantedPolicy, policyPicker.value, "default"]);
}

function offer(picker, options, preferred) {
  const wanted = [...preferred, options[0]?.value];
  fill(picker, options);
  picker.value = wanted.find((value) => options.some((option) => option.value === value));
}

export function onChoice(listener) {
  domainPicker.addEventListener("change", listener);
  policyPicker.addEventListener("change", listener);
}

function showNoise() {
  byId("noise-level").textContent = noiseSlider.ariaValueText = percent(chosenNoise());
}

noiseSlider.value = recall("noise") ?? 0;
showNoise();
noiseSlider.addEventListener("input", () => {
  remember("noise", noiseSlider.value);
  showNoise();
});
