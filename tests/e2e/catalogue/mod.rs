//! The catalogue for people.

mod browser;
mod hostile;
mod links;
mod list;
mod pages;

use crate::harness::{Project, skill};

const FILE_READ: &str = r#"---
id: file-read
name: 读取文本文件
version: 1.0.0
intent: 读取指定路径的文本文件并返回其内容
tags: [文件, c++]
license: MIT
when_to_use: [用户提供了文件路径]
when_not_to_use: [文件在远程服务器]
trigger_keywords: [读取]
permission_level: read
side_effects: false
depends_on: {audit: ^1}
inputs:
  path: {type: string, required: true, example: /data/a.txt, description: 文件的路径}
  encoding: {type: string, enum: [utf-8, gbk], default: utf-8}
  ranges:
    type: array
    items: {type: object, properties: {first: {type: integer, multipleOf: 2, required: true}}}
outputs:
  content: {type: string, description: 文件的内容}
steps:
  - {action: 检查 `path` 是否存在, expected: 得到布尔值}
  - {skill: read@^1, expected: 得到字符串}
examples:
  - {input: {path: /data/a.txt}, output: {content: 季度报告}}
failure_modes:
  - {condition: 文件不存在, action: 请用户检查路径}
  - {condition: 没有权限, action: 请用户授权}
---

先看[大文件一节](#大文件)。![流程](flow.svg)

- [x] 已测试

> [!WARNING]
> 不要读取目录。

| 编码 | 字节 |
|---|--:|
| gbk | 2 |

## 大文件

分块读取。

```python
text = open("a").read()  # <T> & more
```
"#;

/// A built site: a structured skill with two majors, two plain ones, one deprecated, one retired.
fn site() -> Project {
    let project = Project::new();
    project
        .write("skills/file-read/SKILL.md", FILE_READ)
        .write(
            "skills/file-read/flow.svg",
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>"#,
        )
        .skill("audit", "tags: [C++]\ntrigger_keywords: [résumé, proofread]")
        .skill("read", "")
        .skill("old-reader", "")
        .skill("gone", "")
        .ok("release --date 2030-01-01")
        .edit("skills/file-read/SKILL.md", "inputs:\n", "inputs:\n  mode: {type: string, required: true}\n")
        .edit("skills/file-read/SKILL.md", "{input: {", "{input: {mode: text, ")
        .ok("release --major --date 2030-02-01")
        .ok("deprecate old-reader --successor file-read --sunset 2099-01-01 --reason Slow --date 2030-02-01")
        .ok("retire gone --successor read --date 2030-02-01")
        .ok("build --date 2030-02-02");
    project
}

/// A built site with that many small skills, from `skill-0000` on.
fn site_of(count: usize) -> Project {
    let project = Project::new();
    for id in (0..count).map(|number| format!("skill-{number:04}")) {
        project.write(&format!("skills/{id}.md"), skill(&id, ""));
    }
    let outputs = "[outputs]\ndiscovery = false\nlegacy_discovery = false\n";
    project.write("skillsite.toml", outputs).ok("build");
    project
}

fn page(project: &Project, id: &str) -> String {
    project.read(&format!("dist/browse/{id}/index.html"))
}

/// What stands between the first `start` and the next `end`.
#[track_caller]
fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    let rest = text.split_once(start).unwrap_or_else(|| panic!("no {start:?} in {text}")).1;
    rest.split_once(end).unwrap_or_else(|| panic!("no {end:?} in {rest}")).0
}

/// The words that a browser shows of some HTML, with a space for each tag.
fn text_of(html: &str) -> String {
    let texts = html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
    let text = texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#45;", "-"), ("&amp;", "&")];
    entities.into_iter().fold(text, |text, (entity, character)| text.replace(entity, character))
}
