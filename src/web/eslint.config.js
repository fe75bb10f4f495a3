import js from "@eslint/js";
import globals from "globals";

const bundles = { Chart: "readonly", dagre: "readonly", hljs: "readonly" };

export default [
  { ignores: ["vendor"] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...bundles } } },
];
