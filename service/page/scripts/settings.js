// The domain, policy and noise controls.

import { call } from "./api.js";
import { byId, fill } from "./dom.js";
import { partsOf, withAllTogether } from "./domains.js";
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
  domains = withAllTogether(await call("domains"));
  const models = await call("models");
  const choices = domains.map(({ name }) => new Option(name.replaceAll(",", " + "), name));
  offer(domainPicker, choices, [wantedDomain, domainPicker.value]);
  const names = partsOf(chosenDomain()).map(({ name }) => name);
  const fitting = models.filter(({ serving }) => names.every((name) => Object.hasOwn(serving, name)));
  const options = fitting.map(({ name, serving }) => new Option(serving[names[0]], name));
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
