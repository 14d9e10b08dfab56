//! Compiles agent skills into a static site.
