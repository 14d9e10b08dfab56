//! The catalogue for people.

use super::{Emitters, Site};

pub(super) fn emitters(_site: Site<'_>) -> Emitters<'_> {
    Vec::new()
}
