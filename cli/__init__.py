"""The `lagcn` command."""
