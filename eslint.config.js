import css from "@eslint/css";
import js from "@eslint/js";
import baseline from "eslint-plugin-baseline-js";
import globals from "globals";

// Participants' pages use only what Chrome, Edge, Firefox and Safari all had in this year.
const available = 2021;
// Without types, the plugin cannot tell whose members these are. Each is newer than that.
const NEWER_MEMBERS =
  "at findLast findLastIndex toSorted toReversed toSpliced with showModal inert submitter";
const NEWER_STYLES = "translate rotate scale";
// An older browser does without these and loses nothing that matters. Its outlines only have square corners.
const COMFORTS =
  "accent-color color-scheme field-sizing outline overflow-anchor overscroll-behavior resize scroll-snap-type scrollbar-width user-select";

export default [
  { ignores: [".venv/"] },
  { files: ["**/*.js"], ...js.configs.recommended },
  {
    files: ["**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "prefer-const": "error" },
  },
  {
    files: ["static/js/work/**/*.js"],
    languageOptions: { ecmaVersion: 2022 },
    plugins: { baseline },
    rules: {
      "baseline/use-baseline": [
        "error",
        { available, includeWebApis: { preset: "auto" }, includeJsBuiltins: { preset: "auto" } },
      ],
      "no-restricted-properties": [
        "error",
        ...`${NEWER_MEMBERS} ${NEWER_STYLES}`.split(" ").map((property) => ({ property })),
      ],
      "no-restricted-syntax": [
        "error",
        {
          selector: "Identifier[name=/^aria[A-Z]/]",
          message: "Use setAttribute: Firefox has these from 2023.",
        },
        { selector: "Literal[regex.pattern=/\\(\\?<[=!]/]", message: "Safari has lookbehind from 2023." },
        { selector: "AwaitExpression:not(:function *)", message: "Top-level await is faulty in Safari." },
      ],
    },
  },
  {
    files: ["static/css/{base,work,sources}.css"],
    language: "css/css",
    plugins: { css },
    rules: {
      "css/use-baseline": [
        "error",
        {
          available,
          allowProperties: COMFORTS.split(" "),
          allowSelectors: ["focus-visible"],
          allowMediaConditions: ["forced-colors"],
        },
      ],
      // What the rule above does not see.
      "no-restricted-syntax": [
        "error",
        { selector: "Function[name='light-dark']", message: "Safari has light-dark() from 2024." },
        { selector: "FeatureRange", message: "Use min- and max-: Safari has ranges from 2023." },
        { selector: "Dimension[unit=/^(cq|[dls]v)/]", message: "This unit is from 2022." },
      ],
    },
  },
];
