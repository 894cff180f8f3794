"""The Gradio app, mounted beside the API."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import gradio as gr
from fastapi import FastAPI

from lagcn.serving.catalog import Catalog
from lagcn.serving.file_tab import FileTab
from lagcn.serving.messages import redirect_reader_log
from lagcn.serving.request_filter import FilteredMount
from lagcn.serving.text_tab import create_text_tab
from lagcn.serving.uploads import UploadStore
from lagcn.views.pages import render_template

_MAX_QUEUED_EVENTS = 32
_MAX_SESSIONS = 500  # Gradio keeps each session's dropdown choices and last outputs


def build_app(catalog: Catalog, store: UploadStore) -> gr.Blocks:
    """Return the app's page."""
    with gr.Blocks(title="lagcn", analytics_enabled=False) as app:
        gr.Markdown("# What do reviews praise, and what do they complain about?")
        with gr.Tab("Upload a file"):
            FileTab(catalog, store)
        with gr.Tab("Type a review"):
            create_text_tab(catalog)
    app.state_session_capacity = _MAX_SESSIONS
    return app.queue(max_size=_MAX_QUEUED_EVENTS)


def mount_app(api: FastAPI, catalog: Catalog) -> None:
    """Serve the app at the root of `api`.

    Args:
        api: The result of `create_api`.
        catalog: The served models.
    """
    store = UploadStore()
    api.router.routes.extend(store.routes)
    theme = gr.themes.Base(font=["system-ui", "sans-serif"], font_mono=["ui-monospace", "monospace"])
    # Gradio's function registers its start-up with the parent, and adds an unfiltered mount, which is replaced.
    gr.mount_gradio_app(
        api,
        build_app(catalog, store),
        "/",
        ssr_mode=False,
        mcp_server=False,
        enable_monitoring=False,
        run_history=False,  # or the browser would keep each review
        footer_links=[],
        theme=theme.set(block_info_text_color="*neutral_500"),  # the default has too little contrast
        css=render_template("app.css"),
    )
    api.router.routes[-1] = FilteredMount("", api.router.routes[-1].app)  # type: ignore[attr-defined]
    gradio_lifespan = api.router.lifespan_context

    @asynccontextmanager
    async def run_lifespan(application: FastAPI) -> AsyncIterator[None]:
        with redirect_reader_log():
            async with store.run_cleanup(), gradio_lifespan(application):
                yield

    api.router.lifespan_context = run_lifespan
