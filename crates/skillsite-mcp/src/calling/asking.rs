//! Puts a runner's question to the person, and runs the plan if they agree.
//!
//! Before protocol 2026-07-28 a server sends `elicitation/create` and waits. Since then it returns
//! the question, and the host repeats the call with the answer.

use std::{
    collections::VecDeque,
    hash::{BuildHasher, RandomState},
    sync::{Arc, Mutex, PoisonError, atomic::Ordering::Relaxed},
    time::{Duration, SystemTime},
};

use rmcp::{
    RoleServer,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ElicitRequest,
        ElicitRequestParams, InputRequest, InputRequiredResult, JsonObject, ProtocolVersion,
        ServerRequest,
    },
    service::RequestContext,
};
use serde_json::{Value, json};

use super::{Order, Outcome, Plan, Runner};
use crate::backend::run_blocking;

/// How long a question waits for its answer.
const PATIENCE: Duration = Duration::from_mins(10);
/// How many questions wait at once. The oldest gives way, and is then asked again.
const MAX_WAITING: usize = 32;
/// The name of the question among a result's requests, and of the one field of its form.
const KEY: &str = "allow";
const NO: &str = "No";
/// Each way to agree, with the time for which it is remembered.
const AGREEMENTS: [(&str, Option<Duration>); 3] = [
    ("Once", None),
    ("For an hour", Some(Duration::from_hours(1))),
    ("For a day", Some(Duration::from_hours(24))),
];

type Context = RequestContext<RoleServer>;

/// A runner, and its plans that wait for an answer.
pub(crate) struct Calling {
    runner: Arc<dyn Runner>,
    waiting: Mutex<VecDeque<Waiting>>,
}

struct Waiting {
    /// What the host sends back as `requestState`.
    handle: String,
    tool: String,
    arguments: JsonObject,
    asked: SystemTime,
    plan: Plan,
}

impl Calling {
    pub(crate) fn new(runner: impl Runner) -> Self {
        Self { runner: Arc::new(runner), waiting: Mutex::default() }
    }

    pub(crate) async fn call(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> CallToolResponse {
        let arguments = request.arguments.unwrap_or_default();
        if let Some(handle) = &request.request_state
            && let Some(plan) = self.take_waiting(handle, &request.name, &arguments)
        {
            let answer = request.input_responses.and_then(|mut answers| answers.remove(KEY));
            return respond(run_if_agreed(plan, answer, &context).await);
        }

        let plan = match self.plan(&request.name, &arguments).await {
            Ok(plan) => plan,
            Err(error) => return respond(Err(error)),
        };
        let Some(question) = plan.question.clone() else {
            return respond(run(plan, None, &context).await);
        };
        if !can_ask(&context) {
            let detail = "This needs the user's consent, and the host cannot ask for it.";
            return respond(Err(refusal(detail, &question.alternative)));
        }
        let form = form(question.text);
        let version = context.protocol_version();
        if version.is_some_and(|it| it.as_str() >= ProtocolVersion::V_2026_07_28.as_str()) {
            let handle = self.keep_waiting(&request.name, arguments, plan);
            let requests = [(KEY.to_owned(), InputRequest::Elicitation(form))];
            return InputRequiredResult::new(Some(requests.into()), Some(handle)).into();
        }
        let answer = ask_and_wait(form, &context).await;
        respond(run_if_agreed(plan, answer, &context).await)
    }

    async fn plan(&self, tool: &str, arguments: &JsonObject) -> Result<Plan, Value> {
        let order = Order::read(tool, arguments).map_err(|problem| json!(problem))?;
        let runner = Arc::clone(&self.runner);
        run_blocking(move || Ok(runner.plan(order))).await.map_err(|problem| json!(problem))?
    }

    fn keep_waiting(&self, tool: &str, arguments: JsonObject, plan: Plan) -> String {
        let asked = SystemTime::now();
        // Random, so that an answer that was meant for an earlier process fits nothing here.
        let handle = format!("{:016x}", RandomState::new().hash_one(asked));
        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        if waiting.len() == MAX_WAITING {
            waiting.pop_front();
        }
        let tool = tool.to_owned();
        waiting.push_back(Waiting { handle: handle.clone(), tool, arguments, asked, plan });
        handle
    }

    /// An answer counts once, in time, and for the call that it was asked about.
    fn take_waiting(&self, handle: &str, tool: &str, arguments: &JsonObject) -> Option<Plan> {
        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let position = waiting.iter().position(|it| it.handle == handle)?;
        let found = waiting.remove(position)?;
        let is_in_time = found.asked.elapsed().is_ok_and(|age| age < PATIENCE);
        (is_in_time && found.tool == tool && found.arguments == *arguments).then_some(found.plan)
    }
}

fn can_ask(context: &Context) -> bool {
    let elicitation = context.client_capabilities().and_then(|it| it.elicitation);
    elicitation.is_some_and(|it| it.supports_form())
}

/// The choice has no default, so a host that accepts a form unseen agrees to nothing.
fn form(message: String) -> ElicitRequest {
    let mut choices = vec![NO];
    choices.extend(AGREEMENTS.map(|(choice, _)| choice));
    let schema = json!({
        "type": "object",
        "properties": {KEY: {"type": "string", "title": "Allow it?", "enum": choices}},
        "required": [KEY],
    });
    let requested_schema = serde_json::from_value(schema).expect("it is a form's schema");
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message,
        requested_schema,
    })
}

/// `None` if the host fails, takes too long or cancels the call.
async fn ask_and_wait(form: ElicitRequest, context: &Context) -> Option<Value> {
    let asking = context.peer.send_request(ServerRequest::ElicitRequest(form));
    let asking = tokio::time::timeout(PATIENCE, asking);
    match context.ct.run_until_cancelled(asking).await {
        Some(Ok(Ok(answer))) if !context.ct.is_cancelled() => Some(json!(answer)),
        _ => None,
    }
}

async fn run_if_agreed(plan: Plan, answer: Option<Value>, context: &Context) -> Outcome {
    let answer = answer.unwrap_or_default();
    let agreement = AGREEMENTS.iter().find(|(choice, _)| answer["content"][KEY] == *choice);
    match agreement {
        Some((_, remember)) if answer["action"] == "accept" => run(plan, *remember, context).await,
        _ => Err(refusal("The user did not agree.", "Do not try again unless they ask you to.")),
    }
}

async fn run(plan: Plan, remember: Option<Duration>, context: &Context) -> Outcome {
    let Plan { run, cancelled, .. } = plan;
    let work = run_blocking(move || Ok(run(remember)));
    let Some(outcome) = context.ct.run_until_cancelled(work).await else {
        cancelled.store(true, Relaxed);
        let detail = "The call was cancelled. It may have taken effect.";
        return Err(json!({"code": "cancelled", "detail": detail, "retryable": false}));
    };
    outcome.map_err(|problem| json!(problem))?
}

fn refusal(detail: &str, hint: &str) -> Value {
    json!({"code": "not_confirmed", "detail": detail, "hint": hint, "retryable": false})
}

/// An error is a result here, so that the model reads its hint.
fn respond(outcome: Outcome) -> CallToolResponse {
    match outcome {
        Ok(json) => CallToolResult::success(vec![ContentBlock::text(json)]).into(),
        Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]).into(),
    }
}
