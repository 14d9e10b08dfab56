use super::*;

/// Rows that are one more input, beside the one that the example gives.
fn input() -> impl Fn(&str) -> String {
    structured("inputs: {path: {type: string, required: true, example: a.txt}, more: @}")
}

#[test]
fn a_plain_agent_skill_hears_nothing_of_structured_fields() {
    let rows = ["", "tags: [a]\nlicense: MIT", "requires: [x]\ndependencies: [y]\nauthor: A"];
    table("", plain("@"), &[], &rows);
}

#[test]
fn invalid_schema() {
    let flagged = ["{type: string, pattern: '(', default: a}", "{$ref: '#/$defs/none'}"];
    table("invalid-schema", input(), &flagged, &["{type: string, pattern: a+, default: a}"]);
    let outputs = structured(
        "examples: [{input: {path: a}}]\noutputs: {type: object, properties: {a: {type: string}}, required: [@]}",
    );
    table("invalid-schema", outputs, &["b"], &["a"]);
}

#[test]
fn input_type() {
    let flagged = ["{example: 1}", "{type: object, properties: {a: {default: 1}}}"];
    table("input-type", input(), &flagged, &["{type: int, example: 1}", "{const: 1}"]);
}

#[test]
fn input_example() {
    table(
        "input-example",
        input(),
        &[
            "string",
            "{type: object, properties: {a: string}}",
            "{type: array, items: {type: object, properties: {a: string}}}",
        ],
        &[
            "{type: boolean, default: false}",
            "{type: array, items: {type: string, example: a}}",
            "{type: object, example: {a: b}, properties: {a: string}}",
        ],
    );
}

#[test]
fn missing_example() {
    table("missing-example", structured("examples: @"), &["[]"], &[]);
}

#[test]
fn example_mismatch() {
    table(
        "example-mismatch",
        structured("examples: [@]"),
        &[
            "{input: {path: 3}}",
            "{input: {}}",
            "{output: {lines: 3}}",
            "{input: {path: a, paht: b}}",
            "{input: {path: a}, output: {lines: many}}",
        ],
        &[
            "{request: {path: a}, response: {lines: 1}}",
            "{input: {path: a}, output: {error: NOT_FOUND}}",
        ],
    );
    table(
        "example-mismatch",
        input(),
        &[
            "{type: integer, example: three}",
            "{type: date, examples: [2027-01-02, soon]}",
            "{type: array, items: {type: object, properties: {a/b: {type: int, example: x}}}}",
        ],
        &[
            "{type: object, required: [a, b], properties: {a: {type: int, example: 1}, b: {type: int, example: 2}}}",
        ],
    );
}

#[test]
fn default_mismatch() {
    let flagged = ["{type: integer, default: ten}", "{type: integer, maximum: 5, default: 6}"];
    let passed = ["{type: integer, maximum: 5, default: 5}", "{type: integer, default: null}"];
    table("default-mismatch", input(), &flagged, &passed);
}

#[test]
fn enum_meaning() {
    table(
        "enum-meaning",
        structured(
            "inputs: {path: {type: string, default: low, enum: [low, high], @}}\nexamples: [{input: {}}]",
        ),
        &["title: Level", "description: high is slow"],
        &[
            "description: Low is quick and high is slow",
            "description: low快，high慢",
            "enumDescriptions: [a, b]",
        ],
    );
}

#[test]
fn deep_input() {
    let two = "{type: object, properties: {a: {type: string, example: x}}}";
    let three = format!("{{type: object, properties: {{b: {two}}}}}");
    table("deep-input", input(), &[&three], &[two]);
}

#[test]
fn step_expected() {
    let flagged = ["Read it", "{action: Read it}", "{action: Read it, expected: ''}"];
    table(
        "step-expected",
        structured("steps: [@]"),
        &flagged,
        &["{Action: Read it, Expected: Text}"],
    );
}

#[test]
fn few_failure_modes() {
    let one = "[{condition: No file, action: Say so}]";
    let with_code = format!("{one}\nerror_codes: {{404: Stop}}");
    table("few-failure-modes", structured("failure_modes: @"), &["[]", one], &[&with_code]);
}

#[test]
fn incomplete_failure_mode() {
    table(
        "incomplete-failure-mode",
        structured("failure_modes: [{condition: A, action: Stop}, @]"),
        &["{condition: No file}", "{action: Stop}", "Handle errors", "处理异常"],
        &["'If it is absent, say so'", "如果返回 404，则上报用户"],
    );
    table(
        "incomplete-failure-mode",
        structured("error_codes: [@]"),
        &["{code: 404, meaning: Gone}"],
        &[],
    );
}

#[test]
fn endpoint_limits() {
    table(
        "endpoint-limits",
        structured("endpoint: {url: /api, @}\nside_effects: none"),
        &["retries: 3", "retries: 1, idempotent: false", "timeouts: {soft: 5s, total: 2s}"],
        &[
            "retries: 2, idempotent: true",
            "retries: 0, idempotent: false",
            "timeouts: {soft: 1s, hard: 2s}",
        ],
    );
}

#[test]
fn broken_command() {
    let reading = || structured("side_effects: none\n@");
    table(
        "broken-command",
        reading(),
        &["command: {script: run.py}", "command: {script: docs/guide.md}\nendpoint: {url: /api}"],
        &["command: {script: docs/guide.md}", "command: {script: ./docs/a b.md, arguments: [-n]}"],
    );
    let out_of_order = "command: {script: docs/guide.md, timeouts: {soft: 5s, hard: 2s}}";
    table("endpoint-limits", reading(), &[out_of_order], &[]);
    table("invalid-field", reading(), &["command: {script: ../run.py}"], &[]);
    table("field-shape", reading(), &["command: /review"], &[]);
}

#[test]
fn undeclared_side_effects() {
    table(
        "undeclared-side-effects",
        |row| skill(CLEAN, row, "Wait for confirmation."),
        &[
            "permission_level: write",
            "permission_level: write\nside_effects: none",
            "permission_level: read-only\nside_effects: [Sends mail]",
            "endpoint: {url: /api, method: DELETE}",
            "endpoint: {url: /api}",
            "permissions: ['mail:send']",
            "intent: Send an email",
            "intent: 删除指定的文件",
        ],
        &[
            "permission_level: write\nside_effects: true",
            "endpoint: {url: /api, method: POST}\nside_effects: none",
            "endpoint: {url: /api, method: GET}",
            "intent: Send an email\nside_effects: [Sends mail]",
            "intent: Send a GET request",
        ],
    );
}

#[test]
fn broad_permission() {
    let flagged = ["'*'", "network", "full access", "访问外部网络"];
    table(
        "broad-permission",
        structured("permissions: [@]"),
        &flagged,
        &["network:api.example.com", "访问天气服务"],
    );
}

#[test]
fn mistyped_key() {
    table(
        "mistyped-key",
        plain("@"),
        &[
            "verison: 1",
            "licence: MIT",
            "when_to_uses: [x]",
            "allowed_tools: Read",
            "side-efects: none",
        ],
        &[
            "author: A",
            "Version: 1",
            "allowed-tools: Read",
            "requires: [x]",
            "related: [x]",
            "tags: [a]\ntag: b",
        ],
    );
    table(
        "mistyped-key",
        input(),
        &["{type: string, default: a, requierd: true}"],
        &["{type: string, default: a, unit: m}"],
    );
    let found = findings(&structured("steps: [{action: Read, @: Text}]")("expcted"));
    assert_eq!(found[1].message, "`expcted` is not a known key; did you mean `expected`?");
}

#[test]
fn standard_field() {
    let long = format!("compatibility: {}", "x".repeat(501));
    table(
        "standard-field",
        plain("@"),
        &[
            &long,
            "compatibility: [a]",
            "metadata: text",
            "metadata: {build: 1.10}",
            "allowed-tools: {a: b}",
        ],
        &[
            &long[..long.len() - 1],
            "metadata: {build: '1.10', internal: false}",
            "allowed-tools: [Read]",
        ],
    );
}

#[test]
fn missing_successor() {
    let passed =
        ["deprecated: Built into the editor now", "deprecated: true\nsuccessor: count-words"];
    table("missing-successor", plain("@"), &["deprecated: true", "sunset: 2099-01-01"], &passed);
}

#[test]
fn a_message_never_repeats_a_credential() {
    let token = ["ghp", "_", "q7Zr2Lk9Xw4Tb8Nc1Vd6Hs3Jm5Pf0Ga2Ye7U"].concat();
    let found = findings(&input()(&format!("{{type: integer, example: {token}}}")));
    assert!(found.iter().any(|finding| finding.rule.name == "example-mismatch"));
    assert!(!format!("{found:?}").contains(&token));
}
