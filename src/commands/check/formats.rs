//! The ways to print findings. Paths and messages hold users' text, and each format escapes what
//! would otherwise be its own syntax.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::{self, Path},
};

use rayon::prelude::*;
use serde_json::{Value, json};
use skillsite_model::{layout::url_path, text::one_line};
use skillsite_source::{Diagnostic, Level, Rule};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Format {
    /// For people, with the source line
    Text,
    /// One JSON object
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

impl Format {
    pub(super) fn write(self, found: &[Diagnostic], root: &Path) -> io::Result<Vec<u8>> {
        // CI systems place a finding only by a path that is relative to the checkout.
        let working_folder = std::env::current_dir()?;
        let root = root.strip_prefix(working_folder).unwrap_or(root);
        Ok(match self {
            Self::Text => text(found, root)?,
            Self::Json => serde_json::to_vec_pretty(&json(found, root))?,
            Self::Github => found.iter().flat_map(|it| annotation(it, root).into_bytes()).collect(),
            Self::Sarif => serde_json::to_vec_pretty(&sarif(found, root))?,
        })
    }
}

fn text(found: &[Diagnostic], root: &Path) -> io::Result<Vec<u8>> {
    let colours = anstream::AutoStream::choice(&io::stdout());
    let render = |finding: &Diagnostic| {
        let mut text = anstream::AutoStream::new(Vec::new(), colours);
        writeln!(text, "{}\n", finding.render(root))?;
        Ok(text.into_inner())
    };
    let texts: Vec<Vec<u8>> = found.par_iter().map(render).collect::<io::Result<_>>()?;
    Ok(texts.concat())
}

fn json(found: &[Diagnostic], root: &Path) -> Value {
    let describe = |finding: &Diagnostic| {
        let at = finding.location.as_ref();
        json!({
            "rule": finding.rule.name,
            "level": finding.level,
            "file": file(finding, root),
            "line": at.map(|at| at.line),
            "column": at.map(|at| at.column),
            "source_line": at.map(|at| &at.source_line),
            "message": finding.message,
            "fix": finding.fix,
            "fixable": !finding.edits.is_empty(),
        })
    };
    let at = |level| found.iter().filter(|finding| finding.level == level).count();
    json!({
        "errors": at(Level::Error),
        "warnings": at(Level::Warning),
        "notes": at(Level::Note),
        "diagnostics": found.iter().map(describe).collect::<Value>(),
    })
}

/// One workflow command, on one line.
fn annotation(finding: &Diagnostic, root: &Path) -> String {
    let data = |text: &str| one_line(text).replace('%', "%25");
    let command = match finding.level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note | Level::Off => "notice",
    };
    let file = data(&file(finding, root)).replace(':', "%3A").replace(',', "%2C");
    let place = finding.location.as_ref().map(|at| format!(",line={},col={}", at.line, at.column));
    format!(
        "::{command} file={file}{},title={}::{}%0Afix: {}\n",
        place.unwrap_or_default(),
        finding.rule.name,
        data(&finding.message),
        data(&finding.fix),
    )
}

fn sarif(found: &[Diagnostic], root: &Path) -> Value {
    let rules: BTreeMap<&str, &Rule> = found.iter().map(|it| (it.rule.name, it.rule)).collect();
    let describe = |rule: &Rule| {
        json!({
            "id": rule.name,
            "shortDescription": sarif_text(rule.explanation.split_inclusive(". ").next().unwrap_or_default()),
            "fullDescription": sarif_text(rule.explanation),
            "help": sarif_text(rule.fix),
        })
    };
    let result = |finding: &Diagnostic| {
        let file = file(finding, root);
        let scheme = if file.starts_with('/') { "file://" } else { "" };
        let (line, column) = finding.location.as_ref().map_or((1, 1), |at| (at.line, at.column));
        json!({
            "ruleId": finding.rule.name,
            "level": finding.level,
            "message": sarif_text(&format!("{} (fix: {})", finding.message, finding.fix)),
            "locations": [{"physicalLocation": {
                "artifactLocation": {"uri": format!("{scheme}{}", url_path(&file))},
                "region": {"startLine": line, "startColumn": column},
            }}],
        })
    };
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "skillsite",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.into_values().map(describe).collect::<Value>(),
            }},
            "columnKind": "unicodeCodePoints",
            "results": found.iter().map(result).collect::<Value>(),
        }],
    })
}

/// In a SARIF message `{0}` is a placeholder, and `[text](target)` a link.
fn sarif_text(text: &str) -> Value {
    let mut text = one_line(text).replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text = text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    }
    json!({"text": text})
}

fn file(finding: &Diagnostic, root: &Path) -> String {
    finding.file(root).to_string_lossy().replace(path::MAIN_SEPARATOR, "/")
}
