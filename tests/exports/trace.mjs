// Runs the page's frame planner on the plans and programs of an exported page, for tests/suite/exports/traces.rs.
//
// Arguments: the page's file, and a JSON file with the device's `capabilities` and, in `variants`, each plan's frames.
// It prints the outcome of each of those frames.

import { readFileSync } from "node:fs";
import * as math from "../../compiler/src/export/web/program/math.mjs";
import { FramePlanner } from "../../compiler/src/export/web/runtime/planner.mjs";

const [page, request] = process.argv.slice(2).map((path) => readFileSync(path, "utf8"));
const [, data, programList] = page.match(/json">(.*?)<\/script>.*?const programs = (\[.*?\n\]);/s);
const programs = new Function(...Object.keys(math), `return ${programList};`)(...Object.values(math));
const { capabilities, variants } = JSON.parse(request);

function traceFrame(planner, { action, inputs }) {
  if (action) planner[action]();
  try {
    const commands = planner.planFrame({ ...inputs, parameters: inputs.parameters.map(Number) });
    return { Ok: { commands, uniform_words: [...planner.uniformWords] } };
  } catch (error) {
    return { Err: error.message };
  }
}

const outcomes = JSON.parse(data).variants.map(({ plan }, index) => {
  const planner = new FramePlanner(plan, programs[index], capabilities);
  return variants[index].map((frame) => traceFrame(planner, frame));
});
console.log(JSON.stringify(outcomes));
