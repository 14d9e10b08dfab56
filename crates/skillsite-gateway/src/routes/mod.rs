//! From a request to the code that answers it.

mod approvals;
mod context;
mod feedback;
mod invoke;
mod root;
mod route;
mod skills;

use std::sync::Arc;

use hyper::{
    Request, Response,
    header::{self, HeaderValue},
    http::request::Parts,
};
use skillsite_model::ProblemCode;
use skillsite_serve::{Body, RequestBody};

use crate::{
    answer::{Answer, Refusal},
    approvals::Status,
    state::State,
};
pub(crate) use context::CLIENT_TIMEOUT;
use context::Context;
use route::{Route, SkillRoute};

pub(crate) async fn answer(
    state: &Arc<State>,
    request: Request<impl RequestBody>,
) -> Response<Body> {
    let (head, body) = request.into_parts();
    let route = match Route::of(&head.method, head.uri.path()) {
        Ok(Route::Root) => return root::guide().into_response(None),
        Ok(route) => route,
        Err(refusal) => return Answer::from(refusal).into_response(None),
    };
    let context = match identify(state, head) {
        Ok(context) => context,
        Err(refusal) => return Answer::from(refusal).into_response(None),
    };
    let Ok(place) = state.places.clone().try_acquire_owned() else {
        return Answer::from(Refusal::busy("The gateway is full.")).into_response(None);
    };
    let outcome = dispatch(&context, route, body).await;
    outcome.unwrap_or_else(Answer::from).into_response(Some(place))
}

fn identify(state: &Arc<State>, head: Parts) -> Result<Context, Refusal> {
    // A browser may add a person's password to a request that any page has made up.
    if head.headers.contains_key(header::ORIGIN) {
        let hint = "Call it from a program, such as curl.";
        return Err(Refusal::new(
            ProblemCode::OriginRefused,
            "No web page may use the gateway.",
            hint,
        ));
    }
    let rules = state.access.rules();
    let Some(caller) = rules.caller(&head.headers) else {
        let hint = "Send `Authorization: Bearer TOKEN`. The gateway's operator gives out tokens.";
        let refusal = Refusal::new(ProblemCode::Unauthorized, "This needs a valid token.", hint);
        return Err(
            refusal.with_header(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))
        );
    };
    Ok(Context { state: state.clone(), rules, caller, head })
}

async fn dispatch(
    context: &Context,
    route: Route,
    body: impl RequestBody,
) -> Result<Answer, Refusal> {
    let (id, route) = match route {
        Route::Root => return Ok(root::guide()),
        Route::Skills => return Ok(skills::list(context).await),
        Route::Skill(id, route) => (id, route),
    };
    match route {
        SkillRoute::Document => skills::document(context, &id).await,
        SkillRoute::Health => skills::health(context, &id).await,
        SkillRoute::Invoke => invoke::invoke(context, &id, body).await,
        SkillRoute::Feedback => feedback::give(context, &id, body).await,
        SkillRoute::Approvals => Ok(approvals::list(context, &id)),
        SkillRoute::Approval(approval) => approvals::show(context, &id, &approval),
        SkillRoute::Approve(approval) => {
            approvals::decide(context, &id, &approval, Status::Approved)
        }
        SkillRoute::Reject(approval) => {
            approvals::decide(context, &id, &approval, Status::Rejected)
        }
    }
}
