"""Output formats, and resumable output. `docs/files.md` describes the formats."""
