//! `list`, `search`, `get`, `install` and `call`.
