//! The arguments of the calling tools. A model reads their doc comments, which become their schemas.

use std::path::PathBuf;

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use skillsite_model::Problem;

use crate::arguments;

const CALL: &str = "call_skill";
const RUN: &str = "run_skill_script";

/// What a model asks for.
pub enum Order {
    /// A call of an endpoint or a command.
    Call(CallSkill),
    /// A run of a bundled script.
    Script(RunScript),
}

/// A call of a skill.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CallSkill {
    /// The skill's id.
    pub id: String,
    /// An npm range, such as `^1.2`; by default the locked or latest version.
    pub version: Option<String>,
    /// The input, as the skill's `inputs` describes it.
    #[schemars(with = "Option<JsonObject>")]
    pub input: Option<Value>,
    /// For a command: what it must reach outside its sandbox.
    #[serde(default)]
    pub access: Access,
}

/// A run of a script.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunScript {
    /// The skill's id.
    pub id: String,
    /// An npm range, such as `^1.2`; by default the locked or latest version.
    pub version: Option<String>,
    /// A path from the `files` of its document.
    pub script: String,
    /// The script's arguments.
    #[serde(default)]
    pub arguments: Vec<String>,
    /// Its standard input.
    #[serde(default)]
    pub stdin: String,
    /// What it must reach outside its sandbox.
    #[serde(default)]
    pub access: Access,
}

/// The user is asked about each of these, so name no more than is needed.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(inline)]
pub struct Access {
    /// Files and folders to read.
    pub read: Vec<PathBuf>,
    /// Files and folders to change. Each must exist.
    pub write: Vec<PathBuf>,
    /// Whether it needs the network.
    pub network: bool,
    /// The names of environment variables.
    pub variables: Vec<String>,
}

pub(crate) fn all() -> [Tool; 2] {
    let call = "Call a skill that has an `endpoint` or a `command`, after reading its `inputs` \
        with get_skill. The user is asked where consent is needed.";
    let run = "Run a script that comes with a skill, in a sandbox, when its instructions say so.";
    let tools = [
        Tool::new(CALL, call, arguments::schema::<CallSkill>()),
        Tool::new(RUN, run, arguments::schema::<RunScript>()),
    ];
    let hints = ToolAnnotations::new().read_only(false).idempotent(false).open_world(true);
    tools.map(|tool| tool.with_annotations(hints.clone()))
}

pub(crate) fn is_tool(name: &str) -> bool {
    name == CALL || name == RUN
}

impl Order {
    pub(super) fn read(tool: &str, given: &JsonObject) -> Result<Self, Box<Problem>> {
        match tool {
            CALL => arguments::read(given).map(Self::Call),
            _ => arguments::read(given).map(Self::Script),
        }
    }
}
