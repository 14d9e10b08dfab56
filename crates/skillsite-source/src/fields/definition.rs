//! The structured and optional fields.

use serde_json::Value;
use skillsite_model::{
    Definition, ErrorCode, Evals, Example, FailureMode, Range, SideEffects, SkillId, Step,
    frontmatter::Node,
};

use super::{
    Fields, Misshapen, Shaped, boolean, count, endpoint, list, misshapen, parsed, schema, sentence,
    sentences, terms, text,
};

pub(crate) fn read(fields: &mut Fields) -> Definition {
    let source = fields.text;
    let sentences = |node| sentences(source, node);
    let terms = |node| terms(source, node);
    Definition {
        display_name: fields.take(&["display_name"], text),
        when_to_use: fields.take(&["when_to_use"], sentences).unwrap_or_default(),
        when_not_to_use: fields.take(&["when_not_to_use"], sentences).unwrap_or_default(),
        trigger_keywords: fields.take(&["trigger_keywords"], terms).unwrap_or_default(),
        tags: fields.take(&["tags"], terms).unwrap_or_default(),
        license: fields.take(&["license"], text),
        context_budget: fields.take(&["context_budget"], count),
        permission_level: fields.take(&["permission_level"], text),
        permissions: fields.take(&["permissions"], terms).unwrap_or_default(),
        side_effects: fields.take(&["side_effects"], |node| side_effects(source, node)),
        inputs: fields.take(&["inputs", "input_schema", "parameters"], schema::inputs),
        outputs: fields.take(&["outputs", "output_schema", "returns"], schema::outputs),
        steps: fields
            .take(&["steps"], |node| list(node, |item| step(source, item)))
            .unwrap_or_default(),
        examples: fields
            .take(&["examples"], |node| list(node, |item| example(source, item)))
            .unwrap_or_default(),
        failure_modes: (fields
            .take(&["failure_modes"], |node| list(node, |item| failure_mode(source, item))))
        .unwrap_or_default(),
        error_codes: fields
            .take(&["error_codes"], |node| error_codes(source, node))
            .unwrap_or_default(),
        endpoint: fields.take(&["endpoint"], |node| endpoint::read(source, node)),
        depends_on: fields.take(&["depends_on"], depends_on).into_iter().flatten().collect(),
        evals: fields.take(&["evals"], |node| evals(source, node)),
    }
}

fn side_effects(source: &str, node: &Node) -> Shaped<SideEffects> {
    let is_none = |text: &str| {
        let text = text.trim_end_matches(['.', '。']).to_ascii_lowercase();
        matches!(text.as_str(), "none" | "no side effects" | "无" | "無" | "没有" | "无副作用")
    };
    if let Some(any) = node.text().and_then(boolean) {
        return Ok(SideEffects::Any(any));
    }
    let effects: Vec<String> =
        sentences(source, node)?.into_iter().filter(|effect| !is_none(effect)).collect();
    Ok(if effects.is_empty() { SideEffects::Any(false) } else { SideEffects::Listed(effects) })
}

/// The text of a list item that has none of the keys that its map form would have.
fn plain_item(source: &str, node: &Node, keys: &[&str]) -> Option<String> {
    let entries = node.entries().unwrap_or_default();
    let has_key = keys.iter().any(|key| crate::header::find(entries, key).is_some());
    if has_key { None } else { sentence(source, node).ok() }
}

fn step(source: &str, node: &Node) -> Shaped<Step> {
    if let Some(action) = plain_item(source, node, &["action", "skill", "expected"]) {
        return Ok(Step { action: Some(action), ..Step::default() });
    }
    let mut fields = Fields::nested(source, node, "a step with `action` and `expected`")?;
    let step = Step {
        action: fields.take(&["action"], text),
        skill: fields.take(&["skill"], parsed),
        expected: fields.take(&["expected"], text),
        extra: fields.finish()?,
    };
    if step.action.is_none() && step.skill.is_none() {
        return misshapen(node, "expected a step with an `action` or a `skill`");
    }
    Ok(step)
}

fn example(source: &str, node: &Node) -> Shaped<Example> {
    let mut fields = Fields::nested(source, node, "an example with `input` and `output`")?;
    let json = |node: &Node| Shaped::<Value>::Ok(node.to_json());
    Ok(Example {
        input: fields.take(&["input", "request"], json),
        output: fields.take(&["output", "response"], json),
        extra: fields.finish()?,
    })
}

fn failure_mode(source: &str, node: &Node) -> Shaped<FailureMode> {
    if let Some(condition) = plain_item(source, node, &["condition", "action"]) {
        return Ok(FailureMode { condition: Some(condition), ..FailureMode::default() });
    }
    let mut fields = Fields::nested(source, node, "a failure mode with `condition` and `action`")?;
    Ok(FailureMode {
        condition: fields.take(&["condition"], text),
        action: fields.take(&["action"], text),
        extra: fields.finish()?,
    })
}

/// A list of `{code, meaning, action}`, or a map from each code to its advice.
fn error_codes(source: &str, node: &Node) -> Shaped<Vec<ErrorCode>> {
    const EXPECTED: &str = "an error with `code`, `meaning` and `action`";
    let described = |code: Option<&str>, node: &Node| {
        let mut fields = Fields::nested(source, node, EXPECTED)?;
        let code = fields.take(&["code"], text).or(code.map(str::to_owned));
        Ok(ErrorCode {
            code: code.map_or_else(|| misshapen(node, format!("expected {EXPECTED}")), Ok)?,
            meaning: fields.take(&["meaning", "description", "message"], text),
            action: fields.take(&["action", "advice", "hint"], text),
            extra: fields.finish()?,
        })
    };
    let Some(entries) = node.entries().filter(|_| node.get("code").is_none()) else {
        return list(node, |item| described(None, item));
    };
    (entries.iter())
        .map(|entry| match text(&entry.value) {
            Ok(advice) => Ok(ErrorCode {
                code: entry.key.clone(),
                action: Some(advice),
                ..ErrorCode::default()
            }),
            Err(_) => described(Some(&entry.key), &entry.value),
        })
        .collect()
}

fn depends_on(node: &Node) -> Shaped<Vec<(SkillId, Range)>> {
    let entries = match (node.entries(), node.items()) {
        (Some(entries), _) => entries,
        (_, Some([])) => &[],
        _ => return misshapen(node, "expected one `id: range` a line, such as `file-read: ^1`"),
    };
    (entries.iter())
        .map(|entry| {
            let id = SkillId::normalize(&entry.key).ok_or_else(|| Misshapen {
                span: entry.key_span.clone(),
                cause: format!("`{}` is not a skill id", entry.key),
            })?;
            Ok((id, if entry.value.is_null() { Range::LATEST } else { parsed(&entry.value)? }))
        })
        .collect()
}

fn evals(source: &str, node: &Node) -> Shaped<Evals> {
    const KNOWN: &str = "`should_match` and `should_not_match`, each a list of requests";
    let mut fields = Fields::nested(source, node, KNOWN)?;
    let requests = |node| sentences(source, node);
    let evals = Evals {
        should_match: fields.take(&["should_match", "should"], requests).unwrap_or_default(),
        should_not_match: fields
            .take(&["should_not_match", "should_not"], requests)
            .unwrap_or_default(),
    };
    fields.finish_closed(KNOWN).map(|()| evals)
}
