import { createRequire } from "node:module";

// The package with the recommended set is only on npm, but each rule says whether it belongs to that set.
const { builtinRules } = createRequire(process.argv[1])("../lib/unsupported-api.js");
const recommended = [...builtinRules].filter(([, rule]) => rule.meta.docs.recommended);

export default [
  { languageOptions: { globals: { console: "readonly", process: "readonly" } } },
  { files: ["**/*.js"], languageOptions: { sourceType: "commonjs" } },
  { rules: Object.fromEntries(recommended.map(([name]) => [name, "error"])) },
];
