//! The steps of a call, which are the same for an endpoint and for a command.

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;
use skillsite_client::Site;
use skillsite_model::Document;
use skillsite_schema::Validator;

use super::{
    Code, Consent, Failure, Invocation, Options, Progress, Request, Timeouts,
    command::PreparedCommand,
    context::Context,
    endpoint::PreparedEndpoint,
    input::{self, Inputs},
};

/// One version of a skill, ready for any number of calls on any threads. A clone is cheap.
#[derive(Clone)]
pub struct Callable(Arc<Prepared>);

struct Prepared {
    document: Document,
    inputs: Inputs,
    outputs: Option<Validator>,
    timeouts: Timeouts,
    writes: bool,
    target: Target,
}

enum Target {
    Endpoint(Arc<PreparedEndpoint>),
    Command(Arc<PreparedCommand>),
}

/// A call that has been checked and not yet sent.
pub struct Call {
    skill: Arc<Prepared>,
    input: Value,
    options: Options,
    step: Step,
}

enum Step {
    Request(Arc<PreparedEndpoint>, Request),
    Command(Arc<PreparedCommand>, Invocation),
}

/// What a call will do. It holds no key, so it can be shown.
#[derive(Debug, Clone, Copy, Serialize)]
#[serde(untagged)]
pub enum Action<'a> {
    /// Send this request.
    Request(&'a Request),
    /// Start this command.
    Command(&'a Invocation),
}

impl Callable {
    /// Compiles the skill's schemas and, for a command, fetches and verifies its files.
    pub fn prepare(site: &Site, document: Document) -> Result<Self, Failure> {
        let definition = &document.definition;
        let not_callable = |what: &str| {
            Failure::new(Code::NotCallable, format!("{} declares {what}.", document.id))
        };
        let (target, timeouts) = match (&definition.endpoint, &definition.command) {
            (Some(endpoint), None) => {
                let prepared = PreparedEndpoint::new(site, endpoint);
                (Target::Endpoint(Arc::new(prepared)), endpoint.timeouts)
            }
            (None, Some(command)) => {
                let prepared = PreparedCommand::new(site, &document, command)?;
                (Target::Command(Arc::new(prepared)), command.timeouts)
            }
            (None, None) => return Err(not_callable("no endpoint and no command")),
            (Some(_), Some(_)) => return Err(not_callable("both an endpoint and a command")),
        };
        let outputs = definition.outputs.as_ref().map(|schema| input::compile(schema, "outputs"));
        Ok(Self(Arc::new(Prepared {
            inputs: Inputs::new(definition)?,
            outputs: outputs.transpose()?,
            timeouts: Timeouts::new(timeouts),
            writes: definition.writes(),
            target,
            document,
        })))
    }

    /// The version's document.
    pub fn document(&self) -> &Document {
        &self.0.document
    }

    /// Whether a call may change something.
    pub fn writes(&self) -> bool {
        self.0.writes
    }

    /// The timeouts that the skill declares, or else the defaults.
    pub fn timeouts(&self) -> Timeouts {
        self.0.timeouts
    }

    /// Completes the JSON text `input` and checks it. Nothing is sent.
    pub fn check(&self, input: &str, options: Options) -> Result<Call, Failure> {
        let input = self.0.inputs.check(&self.0.document.definition, input)?;
        let step = match &self.0.target {
            Target::Endpoint(endpoint) => {
                Step::Request(Arc::clone(endpoint), endpoint.request(input.clone())?)
            }
            Target::Command(command) => {
                Step::Command(Arc::clone(command), command.invocation(input.clone()))
            }
        };
        Ok(Call { skill: Arc::clone(&self.0), input, options, step })
    }

    /// Like [`Callable::check`], for an input that came as a part of other JSON.
    pub fn check_parsed(&self, input: &Value, options: Options) -> Result<Call, Failure> {
        self.check(&input::exact_text(input)?, options)
    }
}

impl Call {
    /// The checked input as compact JSON with sorted keys. Inputs that differ only in spacing, in
    /// order, in the spelling of a date or in a default that is left out give the same text.
    pub fn canonical_input(&self) -> String {
        let mut input = self.input.clone();
        input.sort_all_objects();
        input.to_string()
    }

    /// What sending it will do.
    pub fn action(&self) -> Action<'_> {
        match &self.step {
            Step::Request(_, request) => Action::Request(request),
            Step::Command(_, invocation) => Action::Command(invocation),
        }
    }

    /// Whether it may change something.
    pub fn writes(&self) -> bool {
        self.skill.writes
    }

    /// What it needs beyond `given`. What a command must reach is not known until it runs.
    pub fn missing(&self, given: &Consent) -> Consent {
        let missing = match &self.step {
            Step::Request(endpoint, request) => endpoint.missing(request, &self.options, given),
            Step::Command(..) => Consent::default(),
        };
        Consent { writes: self.writes() && !given.writes, ..missing }
    }

    /// Fails as sending would for want of a host or a key, and sends nothing.
    pub fn check_access(&self, consent: &Consent) -> Result<(), Failure> {
        if let Step::Request(endpoint, request) = &self.step {
            endpoint.authorize(request, &self.options, consent)?;
        }
        Ok(())
    }

    /// Makes the call, and gives its result as JSON text.
    pub fn send(&self, consent: &Consent) -> Result<String, Failure> {
        self.send_to_target(consent, None)
    }

    /// Like [`Call::send`], and tells `report` of a slow attempt or a retry as it happens.
    pub fn send_reporting(
        &self,
        consent: &Consent,
        report: &dyn Fn(Progress),
    ) -> Result<String, Failure> {
        self.send_to_target(consent, Some(report))
    }

    fn send_to_target(
        &self,
        consent: &Consent,
        listener: Option<&dyn Fn(Progress)>,
    ) -> Result<String, Failure> {
        let context = Context {
            definition: &self.skill.document.definition,
            outputs: self.skill.outputs.as_ref(),
            timeouts: self.skill.timeouts,
            options: &self.options,
            consent,
            listener,
        };
        match &self.step {
            Step::Request(endpoint, request) => {
                // Nobody should be asked to agree to a call that could not be sent anyway.
                let authorized = endpoint.authorize(request, &self.options, consent)?;
                self.require_confirmation(consent)?;
                endpoint.send(&authorized, &context)
            }
            Step::Command(command, invocation) => {
                self.require_confirmation(consent)?;
                command.run(invocation, &context)
            }
        }
    }

    fn require_confirmation(&self, consent: &Consent) -> Result<(), Failure> {
        if self.writes() && !consent.writes {
            return Err(Failure::new(Code::NotConfirmed, "This call may change something."));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use skillsite_model::Sha256;

    use super::*;

    fn shared<T: Send + Sync + 'static>(value: T) -> T {
        value
    }

    #[test]
    fn inputs_that_mean_the_same_have_one_canonical_form() {
        let document = json!({
            "id": "book", "version": "1.0.0", "name": "book", "intent": "Books.", "tokens": 1,
            "digest": skillsite_model::Digest(Sha256::of(b"")), "files": [],
            "endpoint": {"url": "https://api.example.com/book", "method": "POST"},
            "inputs": {"type": "object", "properties": {
                "seats": {"type": "integer", "default": 2},
                "day": {"type": "string", "format": "date"},
            }},
        });
        let site = Site::new("https://example.com".parse().unwrap(), Default::default());
        let skill = Callable::prepare(&site, serde_json::from_value(document).unwrap()).unwrap();
        let skill = shared(skill);
        let canonical =
            |input| shared(skill.check(input, Options::default()).unwrap()).canonical_input();

        let expected = r#"{"day":"2027-01-31","seats":2}"#;
        assert_eq!(canonical(r#"{ "seats": 2, "day": "2027-01-31" }"#), expected);
        assert_eq!(canonical(r#"{"day": "2027/1/31"}"#), expected);
        assert_ne!(canonical(r#"{"day": "2027-01-31", "seats": 3}"#), expected);
    }
}
