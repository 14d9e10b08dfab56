// Paths are relative to the top of the repository, where `lint` runs.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
  {
    files: ["crates/**", "src/**", "tests/clients/browser/**"],
    languageOptions: { globals: globals.browser },
  },
];
