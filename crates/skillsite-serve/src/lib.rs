//! A read-only HTTP and MCP server for a built skill site.
