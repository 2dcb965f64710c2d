// node validate.cjs FILE [ORIGINAL] fails if glTF Validator finds an error in FILE that ORIGINAL lacks.
const fs = require("fs");
const path = require("path");
const validator = require("gltf-validator");

async function errors(file) {
  const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), {
    maxIssues: 0, // no limit
    writeTimestamp: false,
  });
  return report.issues.messages.filter((m) => m.severity === 0).map((m) => `${m.code} at ${m.pointer ?? "the container"}: ${m.message}`);
}

async function main(file, original) {
  const old = new Set(original ? await errors(original) : []);
  const found = (await errors(file)).filter((e) => !old.has(e));
  console.log(`${path.basename(file)}: ${found.length} errors` + (old.size ? `, beside ${old.size} that the input has` : ""));
  for (const e of found.slice(0, 20)) console.log(`  ${e}`);
  process.exitCode = found.length ? 1 : 0;
}

main(...process.argv.slice(2));
