"""The app, served on loopback and used in headless Chromium."""

import csv
import gzip
import io
import json
import os
import re
import tempfile
import threading
import time
import zipfile
from contextlib import closing
from pathlib import Path

import httpx
import openpyxl
import pytest
from browser import HOSTILE, chromium, visit
from gradio.utils import get_upload_folder
from playwright.sync_api import expect
from tiny import save_implicit_checkpoint

from lagcn.errors_lagcn import InputError
from lagcn.preprocess.readers import ReadOptions
from lagcn.records_lagcn import Record
from lagcn.runtime.router import Router
from lagcn.serving import limits, uploads
from lagcn.serving.messages import translate_message
from lagcn.serving.request_filter import MAX_EVENT_BYTES
from lagcn.serving.upload_reading import read_upload
from lagcn.views.app import serve

expect.set_options(timeout=60_000)

ENGLISH = "The pasta was delicious, but the waiter was rude."
PORTUGUESE = "O quarto era amplo e limpo, mas o café da manhã decepcionou."
GERMAN = "Das Zimmer war leider sehr schmutzig, und das Frühstück hat uns überhaupt nicht geschmeckt. " * 2
API_KEY = "test-key"


class GatedRouter(Router):
    """Blocks while `released` is clear."""

    def __init__(self):
        super().__init__()
        self.released = threading.Event()
        self.released.set()

    def submit(self, records, options):
        assert self.released.wait(60)
        return super().submit(records, options)


@pytest.fixture(scope="module")
def temporary_root(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tempfile, "tempdir", str(tmp_path_factory.mktemp("server")))
        patch.setenv("GRADIO_TEMP_DIR", str(tmp_path_factory.mktemp("gradio")))
        yield Path(tempfile.tempdir)


@pytest.fixture(scope="module")
def router():
    return GatedRouter()


@pytest.fixture(scope="module")
def server(router, temporary_root):
    with closing(serve(router, port=0, block=False)) as started:
        yield started


@pytest.fixture(scope="module")
def client(server):
    with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as opened:
        yield opened


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


def write_csv(path, rows, delimiter=","):
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, delimiter=delimiter).writerows(rows)
    return path


def choose_file(page, path):
    page.locator("input[type=file]").set_input_files(path)
    expect(page.get_by_text(f"The first rows of {path.name}")).to_be_visible()
    expect(get_start_button(page)).to_be_enabled()


def get_start_button(page):
    return page.get_by_role("button", name="Analyse the file")


def pick_option(page, label, option):
    page.get_by_label(label, exact=True).click()
    page.get_by_role("option", name=option).click()
    page.get_by_role("heading").first.click()


def download_file(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name).click()
    return download.value.path().read_bytes()


def list_uploaded_files(temporary_root):
    return sorted(temporary_root.glob("lagcn-uploads-*/*/upload*"))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.browser
def test_a_file_gives_a_preview_progress_exact_counts_the_report_and_downloads(
    browser, server, router, tmp_path, en, monkeypatch
):
    created_uploads, create_upload = [], uploads.Upload

    def record_upload(*arguments):
        created_uploads.append(create_upload(*arguments))
        return created_uploads[-1]

    monkeypatch.setattr(uploads, "Upload", record_upload)
    rows = [
        ["shop", "posted", "stars", "review", "email"],
        ["Sé", "2025-01-31", "2", ENGLISH, "a@example.com"],
        [HOSTILE, "2025-02-01", "5", PORTUGUESE, ""],
        ["Sé", "2025-02-02", "1", GERMAN, ""],
        ["Sé", "2025-02-03", "3", "", ""],
        ["Sé", "2025-02-04", "3", "one", "cell", "too", "many"],
    ]
    with visit(browser, server.url) as page:
        choose_file(page, write_csv(tmp_path / "mine.csv", rows, ";"))
        expect(page.get_by_role("cell", name=HOSTILE)).to_be_visible()
        expect(page.get_by_label("Date column")).to_have_value("posted")
        expect(page.get_by_label("Rating column")).to_have_value("stars")
        expect(page.get_by_text("English (33%), Portuguese (33%), German (33%)")).to_be_visible()
        pick_option(page, "Segment columns", "shop")
        pick_option(page, "Encoding", "Detect")  # an unchanged value must not reset the segment
        pick_option(page, "Columns to omit from the report", "email")
        router.released.clear()
        get_start_button(page).click()
        expect(page.get_by_role("progressbar", name="Analysing the reviews")).to_be_visible()
        with page.expect_response("**/queue/join*"):
            page.get_by_role("button", name="Stop").click()
        wait_until(lambda: created_uploads[0].is_stop_requested)
        router.released.set()
        expect(get_start_button(page)).to_be_enabled()
        assert page.locator(".lagcn-counts").count() == 0

        get_start_button(page).click()
        expect(page.locator(".lagcn-counts")).to_have_text("Analysed 2 of 5 rows. Without text: 1. Skipped: 2.")
        workbook = openpyxl.load_workbook(io.BytesIO(download_file(page, "predictions.xlsx")))
        assert {"pasta", "waiter", "quarto"} <= {cell for row in workbook.active.values for cell in row}
        first_record = json.loads(download_file(page, "predictions.jsonl").splitlines()[0])
        [expected] = en([Record(ENGLISH)])
        assert [(a["aspect"], a["label"]) for a in first_record["aspects"]] == [
            (a.aspect, a.label) for a in expected.aspects
        ]
        assert ";shop;" in download_file(page, "predictions.csv").decode().splitlines()[0]
        figures = json.loads(download_file(page, "report.json"))
        assert [figures[name] for name in ("date_column", "rating_column", "group_by")] == ["posted", "stars", ["shop"]]
        skipped = download_file(page, "skipped.txt").decode()
        assert re.findall(r"^mine\.csv, line (\d)", skipped, re.MULTILINE) == ["6", "4"]
        assert "--" not in skipped
        assert "`" not in skipped
        expect(page.frame_locator("iframe[title=Report]").get_by_text("mine.csv").first).to_be_visible()

        page.get_by_role("radio", name="English").first.check()
        expect(page.get_by_text("are skipped, unless")).to_be_hidden()
        get_start_button(page).click()
        expect(page.locator(".lagcn-counts")).to_have_text("Analysed 3 of 5 rows. Without text: 1. Skipped: 1.")
        assert page.evaluate("window.ran") is None


@pytest.mark.browser
def test_a_workbook_has_pickers_for_its_sheet_text_columns_and_date_order(browser, server, tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["review"])
    workbook.active.append([ENGLISH])
    sheet = workbook.create_sheet("Survey")
    for row in (["Q1", "Q2", "date"], [ENGLISH, "The soup was cold and the bread was stale.", "03/04/2025"]):
        sheet.append(row)
    workbook.save(tmp_path / "book.xlsx")
    with visit(browser, server.url) as page:
        choose_file(page, tmp_path / "book.xlsx")
        pick_option(page, "Sheet", "Survey")
        expect(page.get_by_role("alert")).to_contain_text("under “Text columns”")
        pick_option(page, "Text columns", "Q1")
        pick_option(page, "Text columns", "Q2")
        expect(page.get_by_text("1 review.")).to_be_visible()
        get_start_button(page).click()
        expect(page.get_by_role("alert")).to_contain_text("set “Date order”")
        pick_option(page, "Date order", "dmy")
        get_start_button(page).click()
        expect(page.locator(".lagcn-counts")).to_have_text("Analysed 1 of 1 row.")
        records = map(json.loads, download_file(page, "predictions.jsonl").splitlines())
        assert [record["text_column"] for record in records] == ["Q1", "Q2"]


@pytest.mark.browser
def test_a_changed_or_oversized_file_gets_a_message_and_results_leave_with_the_page(
    browser, server, client, temporary_root, tmp_path
):
    earlier_files = set(list_uploaded_files(temporary_root))
    path = write_csv(tmp_path / "reviews.csv", [["review"], [ENGLISH]])
    with visit(browser, server.url) as page:
        choose_file(page, path)
        write_csv(path, [["review"], [ENGLISH], [ENGLISH]])
        os.utime(path, (0, time.time() + 60))
        get_start_button(page).click()
        expect(page.get_by_role("alert")).to_contain_text("changed or moved on disk")
        page.locator("input[type=file]").set_input_files(path)
        expect(page.get_by_text("2 reviews.")).to_be_visible()
        get_start_button(page).click()
        expect(page.locator(".lagcn-counts")).to_have_text("Analysed 2 of 2 rows.")
        url = page.get_by_role("link", name="predictions.xlsx").get_attribute("href")
        assert client.get(url).status_code == 200
        assert client.get(re.sub("uploads/[^/]+", "uploads/other", url)).status_code == 404
        assert client.get(re.sub("results-.*", "upload.csv", url)).status_code == 404
        assert "pasta" not in client.get("/config").text.replace(ENGLISH, "")

        (tmp_path / "large.csv").write_bytes(b"x" * (limits.MAX_FILE_BYTES + 1))
        page.locator("input[type=file]").set_input_files(tmp_path / "large.csv")
        expect(page.get_by_role("alert")).to_contain_text("large.csv is larger than 20 MB")
        assert page.locator("iframe").count() == 0
        assert client.get(url).status_code == 404
        choose_file(page, path)
        assert len(set(list_uploaded_files(temporary_root)) - earlier_files) == 1
        page.reload()
        expect(page.get_by_text("Choose a file of reviews")).to_be_visible()
        wait_until(lambda: set(list_uploaded_files(temporary_root)) <= earlier_files)
    assert not [file for file in Path(get_upload_folder()).rglob("*") if file.is_file()]


@pytest.mark.browser
def test_a_typed_review_shows_its_language_and_explanation_as_text(browser, server):
    with visit(browser, server.url) as page:
        page.get_by_role("tab", name="Type a review").click()
        page.get_by_role("button", name="O quarto era").click()
        expect(page.get_by_label("Review", exact=True)).to_have_value(PORTUGUESE)
        page.get_by_role("button", name="Analyse the review").click()
        expect(page.get_by_text("Detected language: Portuguese")).to_be_visible()
        page.get_by_label("Review", exact=True).fill(f"{ENGLISH} {HOSTILE}")
        page.get_by_label("Aspects", exact=True).fill("waiter")
        page.get_by_role("radio", name="English").check()
        page.get_by_role("button", name="Analyse the review").click()
        frame = page.frame_locator("iframe[title=Explanation]")
        expect(frame.get_by_role("heading", level=2)).to_have_text("waiter: negative")
        assert frame.locator(".review").text_content() == f"{ENGLISH} {HOSTILE}"
        assert json.loads(download_file(page, "predictions.jsonl"))["aspects"][0]["aspect"] == "waiter"


@pytest.mark.browser
def test_behind_a_key_the_app_assigns_edited_topics_and_shutdown_deletes_the_upload(browser, temporary_root, tmp_path):
    earlier_files = list_uploaded_files(temporary_root)
    router = Router(str(save_implicit_checkpoint(tmp_path)), runtime="torch")
    path = write_csv(
        tmp_path / "reviews.csv", [["review"], *[[f"We waited {n} hours. Never again."] for n in range(9)]]
    )
    with closing(serve(router, port=0, block=False, api_key=API_KEY)) as server:
        with httpx.Client(base_url=server.url, trust_env=False) as client:
            for method, route in (("GET", "/"), ("POST", "/uploads"), ("POST", "/gradio_api/queue/join")):
                assert client.request(method, route, auth=("", "wrong")).status_code == 401
            foreign = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "empty"}
            assert client.get("/config", auth=("", API_KEY), headers=foreign).status_code == 401
        with visit(browser, server.url, http_credentials={"username": "any", "password": API_KEY}) as page:
            choose_file(page, path)
            topics = page.get_by_role("textbox", name="Topics").first
            expect(topics).to_have_value(re.compile(r"\w"))
            pick_option(page, "Use a built-in list", "restaurant-pt")
            expect(topics).to_have_value(re.compile("atendimento"))
            topics.fill("my only topic: waiting")
            get_start_button(page).click()
            records = map(json.loads, download_file(page, "predictions.jsonl").splitlines())
            assert {aspect["topic"] for record in records for aspect in record["aspects"]} == {"my only topic"}
            expect(page.frame_locator("iframe[title=Report]").get_by_text("my only topic").first).to_be_visible()
            server.close()
            assert list_uploaded_files(temporary_root) == earlier_files


def test_gradios_file_routes_are_closed_and_the_api_keeps_its_own(client):
    cached_file = Path(get_upload_folder(), "of-another-app.txt")
    cached_file.write_text("private")
    file_value = {"path": str(cached_file), "meta": {"_type": "gradio.FileData"}}
    try:
        assert client.get(f"/gradio_api/file={cached_file}").status_code == 404
        assert client.post("/gradio_api/upload").status_code == 404
        for data in ([file_value], [[file_value]]):
            response = client.post("/gradio_api/queue/join", json={"data": data})
            assert (response.status_code, "list of strings" in response.text) == (422, True)
    finally:
        cached_file.unlink()
    assert client.post("/gradio_api/queue/join", content=b" " * (MAX_EVENT_BYTES + 1)).status_code == 413
    assert client.get("/predict").status_code == 405
    assert client.post("/predict", json={"inputs": ENGLISH}).json()[0]["text"] == ENGLISH


def test_an_upload_is_limited_in_size_and_expires(router, temporary_root, monkeypatch):
    monkeypatch.setattr(uploads, "_CLEANUP_INTERVAL_SECONDS", 0.01)
    earlier_files, headers = list_uploaded_files(temporary_root), {"X-File-Name": "../a.txt"}
    with (
        closing(serve(router, port=0, block=False)) as server,
        httpx.Client(base_url=server.url, trust_env=False) as client,
    ):
        chunks = iter([b"x" * limits.MAX_FILE_BYTES, b"x"])
        assert client.post("/uploads", content=chunks, headers=headers).status_code == 413
        assert list_uploaded_files(temporary_root) == earlier_files
        assert client.post("/uploads", content=b"x" * limits.MAX_FILE_BYTES, headers=headers).status_code == 201
        assert len(list_uploaded_files(temporary_root)) == len(earlier_files) + 1
        monkeypatch.setattr(uploads, "UPLOAD_LIFETIME_SECONDS", 0)
        wait_until(lambda: list_uploaded_files(temporary_root) == earlier_files)


def read_content(directory, name, content):
    upload = uploads.Upload("token", name, directory)
    upload.path.write_bytes(content)
    return read_upload(upload, ReadOptions(for_prediction=True))


def test_read_upload_takes_a_file_at_both_limits_and_counts_rows(tmp_path):
    row = f"{ENGLISH[:23]},{'The soup was cold. ' * 53}\n"
    content = ("review_title,review_text\n" + row * limits.MAX_REVIEWS).encode()
    assert 20_000_000 < len(content) <= limits.MAX_FILE_BYTES
    result = read_content(tmp_path, "a.csv", content)
    assert (result.review_count, len(result.records)) == (limits.MAX_REVIEWS, 2 * limits.MAX_REVIEWS)


def build_oversized_workbook():
    with (
        zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sharedStrings.xml", "w") as member,
    ):
        for _ in range(limits.MAX_UNPACKED_BYTES // 2**20 + 1):
            member.write(b" " * 2**20)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("name", "build_content", "cause"),
    [
        ("a.txt", lambda: b"soup\n" * (limits.MAX_REVIEWS + 1), "^a.txt has more than 20,000 reviews"),
        ("a.txt", lambda: gzip.compress(b"soup"), "gzip"),
        ("a.xlsx", build_oversized_workbook, "unpacks to more than"),
        ("a.csv", lambda: b"x,y\n1,2\n", "^a.csv.*`text_column`"),
        ("a.txt", lambda: b"\n", "has no review text"),
        ("a.pdf", lambda: b"soup", "choose a file whose name"),
    ],
)
def test_read_upload_names_the_cause_of_a_refusal(tmp_path, name, build_content, cause):
    with pytest.raises(InputError, match=cause):
        read_content(tmp_path, name, build_content())


def test_translate_message_names_controls_and_drops_advice_that_has_none():
    assert (
        translate_message("a.csv: save it as UTF-8, or set `encoding`") == "a.csv: save it as UTF-8, or set “Encoding”"
    )
    assert translate_message("a.txt: no known format; name one with `format`: csv, json") == "a.txt: no known format"
