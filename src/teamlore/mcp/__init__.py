"""The MCP server. The SDK is slow to import, so nothing outside this package does."""
