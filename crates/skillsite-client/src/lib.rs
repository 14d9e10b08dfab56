//! Fetches, caches, installs and calls skills from a skill site.
