"""The one cluster client, shared by the CLI, the webhook and the operator. Objects are plain dicts."""
