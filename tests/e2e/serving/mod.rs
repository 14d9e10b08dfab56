//! `serve`: HTTP and MCP over real sockets.
