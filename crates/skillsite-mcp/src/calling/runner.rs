//! What the calling tools need from the program that runs them.

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use serde_json::Value;

use super::Order;

/// A result as JSON text, or an error for the model to read.
pub type Outcome = Result<String, Value>;

/// Carries out what a model orders. Its work may block.
pub trait Runner: Send + Sync + 'static {
    /// Checks an order without acting on it.
    fn plan(&self, order: Order) -> Result<Plan, Value>;
}

/// An order that is ready. What runs is exactly what the question shows.
pub struct Plan {
    /// What the person must agree to first, if anything.
    pub question: Option<Question>,
    /// Carries it out. It is told for how long the person's consent is to be remembered.
    pub run: Box<dyn FnOnce(Option<Duration>) -> Outcome + Send>,
    /// Set if the host cancels the call while it runs. The work should then stop.
    pub cancelled: Arc<AtomicBool>,
}

/// A request for consent.
#[derive(Clone)]
pub struct Question {
    /// What the person reads.
    pub text: String,
    /// What to do where the host cannot ask.
    pub alternative: String,
}
