//! The one ranker behind search, MCP and `eval`.
