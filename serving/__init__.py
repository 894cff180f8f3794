"""The HTTP API, the Gradio app and request limits."""
