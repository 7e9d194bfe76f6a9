"""The MCP server. Its tools are clients of the HTTP operations, whichever transport calls them."""
