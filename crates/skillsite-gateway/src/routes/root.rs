//! `GET /`: all that an agent with nothing but curl needs to know. It needs no token.

use serde_json::json;

use super::{feedback::MAX_CHARACTERS, invoke::MAX_INPUT_BYTES};
use crate::answer::Answer;

pub(super) fn guide() -> Answer {
    Answer::ok(&json!({
        "name": "skillsite gateway",
        "about": "Calls skills for you. It holds the APIs' keys, so never ask anyone for one.",
        "authorization": "Send `Authorization: Bearer TOKEN` to every other path.",
        "steps": [
            "GET /skills, and choose a skill by its `intent`. If none fits, tell the user.",
            "GET its `url`. `inputs` is the JSON Schema of its input, and `examples` are calls to imitate.",
            "POST the input itself, as JSON, to its `gateway.invoke`. The answer has `result`.",
        ],
        "example": "curl -H \"Authorization: Bearer $TOKEN\" -d '{\"city\":\"Oslo\"}' $GATEWAY/skills/weather/invoke",
        "paths": {
            "skills": "/skills",
            "skill": "/skills/{id}",
            "invoke": "/skills/{id}/invoke",
            "approval": "/skills/{id}/approvals/{approval}",
            "health": "/skills/{id}/health",
            "feedback": "/skills/{id}/feedback",
        },
        "versions": "Add `?version=RANGE`, an npm range such as `^1.2`, to stay within it. \
                     The default is the latest. Pass any `warning` on to the user.",
        "writes": "A skill that writes answers 403 `approval_required`. Ask a person to read its \
                   `approval.url` and POST to it with their own token; you can GET it to see its \
                   `status`. Once that is `approved`, repeat the same request within five minutes, \
                   with the header `Approval: ID`. It works once.",
        "errors": "An error has `code`, `detail` and `hint`. Follow the hint, and never guess a \
                   result. Repeat a request only if `retryable` is true, and after `Retry-After` seconds.",
        "feedback": "POST {\"text\": \"...\", \"helpful\": false} to `feedback` if a skill misled you. \
                     People read it, so leave private data out.",
        "limits": {"input_bytes": MAX_INPUT_BYTES, "feedback_characters": MAX_CHARACTERS},
    }))
}
