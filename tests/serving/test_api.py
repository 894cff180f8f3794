"""The JSON API, through real servers on loopback."""

import http.client
import json
import re
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest
from browser import chromium, visit
from prometheus_client.parser import text_string_to_metric_families
from tiny import save_implicit_checkpoint

from lagcn.cli.main import main
from lagcn.errors_lagcn import InputError
from lagcn.options_lagcn import PredictionOptions
from lagcn.records_lagcn import Aspect, Record
from lagcn.runtime.router import Router
from lagcn.serving.batcher import WORKER_COUNT
from lagcn.serving.limits import ApiLimits
from lagcn.serving.server import serve

ENGLISH = "The pasta was delicious, but the waiter was rude."
PORTUGUESE = "O quarto era amplo e limpo, mas o café da manhã decepcionou."
API_KEY = "test-key"


class ControlledRouter(Router):
    """Records each batch, blocks while `released` is clear, and raises for a text that contains "CRASH"."""

    def __init__(self, model=None):
        super().__init__(model)
        self.batches, self.released = [], threading.Event()
        self.released.set()

    def submit(self, records, options):
        self.batches.append([record.text for record in records])
        assert self.released.wait(60)
        for record in records:
            if "CRASH" in record.text:
                raise KeyError(record.text)
        return super().submit(records, options)


@pytest.fixture(scope="module")
def router():
    return ControlledRouter()


@pytest.fixture(scope="module")
def server(router):
    with closing(serve(router, port=0, block=False, ui=False)) as started:
        yield started


@pytest.fixture(scope="module")
def client(server):
    with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as opened:
        yield opened


@pytest.fixture(scope="module")
def tiny_router(tmp_path_factory):
    return Router(str(save_implicit_checkpoint(tmp_path_factory.mktemp("tiny"))), runtime="torch")


@pytest.fixture(scope="module")
def tiny_client(tiny_router, tmp_path_factory):
    """A client of a server with an API key, a model that has every task, and the built-in topic list "cafe"."""
    directory = tmp_path_factory.mktemp("topic_lists")
    (directory / "cafe.txt").write_text("food: pasta\nstaff\n")
    with pytest.MonkeyPatch.context() as patch:
        for module in ("serving.catalog", "preprocess.readers.topics"):
            patch.setattr(f"lagcn.{module}.TOPIC_LISTS_DIRECTORY", directory)
        started = serve(tiny_router, port=0, block=False, ui=False, api_key=API_KEY)
    headers = {"Authorization": f"Bearer {API_KEY}"}
    with closing(started), httpx.Client(base_url=started.url, headers=headers, timeout=60, trust_env=False) as opened:
        yield opened


def post_inputs(client, inputs, **parameters):
    return client.post("/predict", content=json.dumps({"inputs": inputs, "parameters": parameters}))


def list_labels(record):
    return [(aspect["aspect"], aspect["label"]) for aspect in record["aspects"] if not aspect.get("implicit")]


def get_metric(client, name, **labels):
    samples = (s for family in text_string_to_metric_families(client.get("/metrics").text) for s in family.samples)
    return sum(sample.value for sample in samples if sample.name == name and sample.labels == labels)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_predict_returns_the_predictors_records_routed_by_language(client, en, pt):
    [english], [portuguese] = en([Record(ENGLISH)]), pt([Record(PORTUGUESE)])
    expected = [english.to_dict() | {"language": "en"}, portuguese.to_dict() | {"language": "pt"}]
    assert post_inputs(client, [ENGLISH, PORTUGUESE]).json() == expected
    assert client.post("/predict", json={"inputs": ENGLISH}).json() == expected[:1]
    assert list_labels(expected[0]) == [("pasta", "positive"), ("waiter", "negative")]
    assert post_inputs(client, []).json() == []


def test_predict_applies_aspects_terms_and_model(client, pt):
    assert list_labels(post_inputs(client, ENGLISH, aspects=["waiter", "wine"]).json()[0]) == [
        ("waiter", "negative"),
        ("wine", None),
    ]
    assert list_labels(post_inputs(client, ENGLISH, terms=["waiters", "wine"]).json()[0]) == [("waiter", "negative")]
    assert post_inputs(client, ENGLISH, model="pt").json() == [next(pt([Record(ENGLISH)])).to_dict()]
    [record] = post_inputs(client, [{"id": "007", "text": ENGLISH, "aspects": ["pasta"]}]).json()
    assert (record["id"], list_labels(record)) == ("007", [("pasta", "positive")])


def test_predict_applies_topics_and_implicit(tiny_client, tiny_router):
    options = PredictionOptions.from_arguments(topics=["food: pasta", "staff"])
    [expected] = tiny_router([Record(ENGLISH, (Aspect("pasta"),))], options)
    assert expected.aspects[0].topic in ("food", "staff")
    for topics in (["food: pasta", "staff"], "cafe"):
        assert post_inputs(tiny_client, ENGLISH, aspects=["pasta"], topics=topics).json() == [expected.to_dict()]
    assert [aspect["implicit"] for aspect in post_inputs(tiny_client, ENGLISH).json()[0]["aspects"]] == [True]
    assert post_inputs(tiny_client, ENGLISH, implicit=False).json()[0]["aspects"] == []


def test_predict_takes_no_path_as_topics_or_model(tiny_client, client, tiny_router, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "private.txt").write_text("secret topic\n")
    for name in ("private.txt", "../private"):
        response = post_inputs(tiny_client, ENGLISH, topics=name)
        assert (response.status_code, response.json()["error"].endswith("['cafe']")) == (422, True)
    model_directory = tiny_client.get("/info").json()["default_model"]
    assert post_inputs(tiny_client, ENGLISH, model=model_directory).status_code == 200
    assert post_inputs(client, ENGLISH, model=model_directory).status_code == 422
    assert post_inputs(tiny_client, ENGLISH, model="en").status_code == 422


def test_predict_fails_only_the_invalid_items_of_a_list(client):
    bad_offsets = {"id": 7, "text": "soup", "aspects": [{"aspect": "soup", "start": 2, "end": 9}]}
    records = post_inputs(client, [ENGLISH, 5, "x" * 200_001, bad_offsets, None, ENGLISH]).json()
    assert [bool(record.get("error")) for record in records] == [False, True, True, True, False, False]
    assert records[0] == records[5] == post_inputs(client, ENGLISH).json()[0]
    assert "the limit is 200,000" in records[2]["error"]
    assert records[3].keys() == {"id", "text", "aspects", "error"}
    assert (records[3]["id"], records[3]["text"], records[4]["aspects"]) == (7, "soup", [])


def test_predict_returns_a_text_with_a_lone_surrogate_unchanged(client):
    text = "😀 \ud83d The pasta was delicious."
    [record] = post_inputs(client, text, model="en").json()
    assert record["text"] == text
    assert text[record["aspects"][0]["start"] : record["aspects"][0]["end"]] == "pasta"


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b'{"inputs": ', 422, "not valid JSON"),
        (b'{"inputs": "caf\xe9"}', 422, "not valid JSON in UTF-8"),
        (b'{"inputs": {"text": "a", "rating": NaN}}', 422, "NaN is not a finite number"),
        (b"[" * 100_000, 422, "not valid JSON"),
        (["text"], 422, "`body`: Input should be an object"),
        ({"text": "a"}, 422, "`inputs`: Field required"),
        ({"inputs": 5}, 422, "`inputs`: Input should be a valid string"),
        ({"inputs": "a", "parameters": {"aspect": ["a"]}}, 422, "`parameters.aspect`"),
        ({"inputs": "a", "parameters": {"implicit": "no"}}, 422, "`parameters.implicit`"),
        ({"inputs": ["a"], "parameters": {"aspects": [" "]}}, 422, "a word or a phrase"),
        ({"inputs": "a", "parameters": {"aspects": ["a"], "terms": ["a"]}}, 422, "not both"),
        ({"inputs": "a", "parameters": {"model": "pt", "topics": ["price"]}}, 422, "topics"),
        ({"inputs": "a" * 200_001}, 413, "200,001 characters"),
        ({"inputs": ["a"] * 1001}, 413, "1,001 inputs"),
        ({"inputs": "a" * 2_000_000}, 413, "2,000,000 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_predict_refuses_an_invalid_request_with_its_cause(client, body, status, cause):
    content = body if isinstance(body, bytes) else json.dumps(body).encode()
    for sent in (content, iter([content])):  # with a stated length, and chunked
        response = client.post("/predict", content=sent)
        assert (response.status_code, cause in response.json()["error"]) == (status, True), response.text


def test_queued_requests_share_a_batch_and_one_exception_fails_only_its_input(client, router, caplog):
    texts = [f"The soup number {number} was cold." for number in range(8)] + ["CRASH private words"]
    expected = [post_inputs(client, text).json() for text in texts[:-1]]
    router.batches.clear()
    router.released.clear()
    with ThreadPoolExecutor(len(texts)) as pool:
        futures = []
        for text in texts:
            futures.append(pool.submit(post_inputs, client, text))
            wait_until(lambda: get_metric(client, "lagcn_requests_in_flight") == len(futures))
        router.released.set()
    *records, [failed] = (future.result().json() for future in futures)
    assert records == expected
    assert max(map(len, router.batches)) >= len(texts) - 2
    assert "internal error (KeyError)" in failed["error"]
    assert "KeyError" in caplog.text
    assert "private words" not in caplog.text


def test_a_small_request_is_batched_before_a_large_one_finishes(client, router):
    router.batches.clear()
    router.released.clear()
    large_inputs = [f"Fine {number}." + " " * 50_000 for number in range(6)]
    with ThreadPoolExecutor(2) as pool:
        large = pool.submit(post_inputs, client, large_inputs)
        wait_until(lambda: len(router.batches) == WORKER_COUNT)
        pool.submit(post_inputs, client, ENGLISH)
        wait_until(lambda: get_metric(client, "lagcn_requests_in_flight") == 2)
        router.released.set()
    order = [text for batch in router.batches for text in batch]
    assert order.index(ENGLISH) < order.index(large_inputs[-1])
    assert [record["text"] for record in large.result().json()] == large_inputs


@pytest.mark.parametrize("limits", [ApiLimits(max_concurrent_requests=1), ApiLimits(max_concurrent_bytes=120)])
def test_a_request_beyond_the_concurrency_limit_gets_429_until_a_slot_is_free(router, limits):
    router.batches.clear()
    router.released.clear()
    started = serve(router, port=0, block=False, ui=False, limits=limits)
    with closing(started), httpx.Client(base_url=started.url, trust_env=False) as client, ThreadPoolExecutor() as pool:
        first = pool.submit(post_inputs, client, ENGLISH)
        wait_until(lambda: router.batches)
        refused, health = post_inputs(client, ENGLISH), client.get("/health")
        router.released.set()
        assert (refused.status_code, refused.headers["Retry-After"], health.status_code) == (429, "1", 200)
        assert first.result().status_code == post_inputs(client, ENGLISH).status_code == 200


def test_a_stalled_body_gets_408(router):
    started = serve(router, port=0, block=False, ui=False, limits=ApiLimits(body_timeout_seconds=0.05))
    with closing(started), closing(http.client.HTTPConnection("127.0.0.1", started.port)) as connection:
        connection.request("POST", "/predict", b"{", {"Content-Length": "20"})
        assert connection.getresponse().status == 408


def test_info_and_metrics_describe_the_server(client, server):
    info = client.get("/info").json()
    assert (server.host, info["default_model"], info["limits"]["max_body_bytes"]) == ("127.0.0.1", "auto", 2_000_000)
    assert [model["name"] for model in info["models"]] == ["en", "pt"]

    def get_counts():
        requests = [get_metric(client, "lagcn_requests_total", status=status) for status in ("200", "422")]
        return [*requests, get_metric(client, "lagcn_inputs_total"), get_metric(client, "lagcn_input_errors_total")]

    before = get_counts()
    post_inputs(client, [ENGLISH, 5, ENGLISH])
    post_inputs(client, 5)
    assert [after - earlier for after, earlier in zip(get_counts(), before, strict=True)] == [1, 1, 3, 1]


@pytest.mark.parametrize("authorization", ["", "Bearer wrong", "Bearer", "Basic !", f"Token {API_KEY}", b"Bearer \xe9"])
def test_only_health_and_documentation_are_served_without_the_key(tiny_client, authorization):
    headers = {"Authorization": authorization}
    assert tiny_client.post("/predict", json={"inputs": "a"}, headers=headers).status_code == 401
    statuses = {"/info": 401, "/metrics": 401, "/": 401, "/health": 200, "/docs": 200, "/openapi.json": 200}
    assert {path: tiny_client.get(path, headers=headers).status_code for path in statuses} == statuses


def test_serve_refuses_an_empty_key_and_a_port_in_use(router, server, monkeypatch):
    with pytest.raises(InputError, match=f"`port` {server.port}"):
        serve(router, port=server.port, block=False, ui=False)
    monkeypatch.setenv("LAGCN_API_KEY", "")
    with pytest.raises(InputError, match="`api_key`"):
        serve(router, port=0, block=False, ui=False)


def test_the_command_names_the_missing_extra(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "gradio", None)
    assert main(["serve"]) == 1
    assert re.search(r"--no-ui.*\[serve\]", capsys.readouterr().err)


@pytest.mark.slow
def test_the_command_finishes_a_request_after_sigterm_and_imports_no_heavy_library(en):
    script = (
        "import sys; sys.modules.update(torch=None, transformers=None, gradio=None);"
        "from lagcn.cli.main import main; sys.exit(main('serve --no-ui --port 0 --model en --device cpu'.split()))"
    )
    body = json.dumps({"inputs": [ENGLISH] * 50}).encode()
    with subprocess.Popen([sys.executable, "-P", "-c", script], stderr=subprocess.PIPE, text=True) as process:
        try:
            url = httpx.URL(re.search(r"http://\S+", process.stderr.readline())[0])
            with httpx.Client(base_url=url, trust_env=False) as client:
                connection = http.client.HTTPConnection(url.host, url.port)
                connection.request("POST", "/predict?pasta", body[:10], {"Content-Length": str(len(body))})
                wait_until(lambda: get_metric(client, "lagcn_requests_in_flight") == 1)
                process.send_signal(signal.SIGTERM)
                with pytest.raises(httpx.TransportError):
                    wait_until(lambda: client.get("/health").is_error)
            with closing(connection):
                connection.send(body[10:])
                assert json.load(connection.getresponse()) == [next(en([Record(ENGLISH)])).to_dict()] * 50
            assert process.wait(60) == 0
            assert "pasta" not in process.stderr.read()
        finally:
            process.kill()


@pytest.mark.slow
def test_schemathesis_finds_no_response_that_departs_from_the_schema(tiny_client, tmp_path):
    # A request that fits the schema can still name an unknown model or list a topic twice.
    (tmp_path / "schemathesis.toml").write_text(
        '[checks.positive_data_acceptance]\nexpected-statuses = ["200", "422"]\n'
    )
    command = [sys.executable, "-m", "schemathesis.cli", "run", str(tiny_client.base_url.join("openapi.json"))]
    flags = ["--checks", "all", "--max-examples", "40", "--generation-deterministic"]
    before = get_metric(tiny_client, "lagcn_requests_total", status="200")
    result = subprocess.run(
        [*command, *flags, "-H", f"Authorization: Bearer {API_KEY}"], cwd=tmp_path, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout[-5000:]
    assert get_metric(tiny_client, "lagcn_requests_total", status="200") > before + 10


@pytest.mark.browser
def test_the_documentation_page_sends_its_example_and_loads_nothing_from_elsewhere(server):
    with chromium() as browser, visit(browser, server.url) as page:
        page.goto(f"{server.url}docs")
        page.get_by_role("button", name="POST /predict").first.click()
        page.get_by_role("button", name="Try it out").click()
        with page.expect_response("**/predict") as response:
            page.get_by_role("button", name="Execute").click()
        assert list_labels(response.value.json()[0]) == [("pasta", "positive"), ("waiter", "negative")]
