"""Uses models as someone with only transformers would: `predict_in_subprocess` runs this file without lagcn."""

import json
import os
import runpy
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

TEXTS = ["The pasta was great.", "We came on a rainy Monday in March, and the waiter was rude. The waiter left."]
ASPECTS = ["pasta", "waiter"]
TOPICS = ["food", "service: staff; waiting time"]


def predict_in_subprocess(models, working_directory, environment, library_directory=""):
    """Return the transformers version, and the outputs of each model. `library_directory` overrides packages."""
    environment = {**os.environ, "HF_MODULES_CACHE": str(working_directory / "modules"), **environment}
    command = [sys.executable, "-I", __file__, str(library_directory), *map(str, models)]
    process = subprocess.run(
        command, cwd=working_directory, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    assert process.returncode == 0, process.stderr[-4000:]
    return json.loads(process.stdout.splitlines()[-1])


def classify_aspects(pipe):
    """Return an aspect-sentiment pipeline's scores for each text's aspect."""
    return [pipe(text, aspects=[aspect])[0]["scores"] for text, aspect in zip(TEXTS, ASPECTS, strict=True)]


def select_options(config):
    """Return the topics argument, if the model has that task."""
    return {"topics": TOPICS} if "topics" in config.trained_heads else {}


def _run_every_interface(name):
    from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer, pipeline

    def compute_scores(model, *inputs, **options):
        rows = model(**tokenizer(*inputs, return_tensors="pt", **options)).logits.softmax(-1).tolist()
        return [dict(zip(model.config.id2label.values(), row, strict=True)) for row in rows]

    def index_by_label(rows):
        return [{entry["label"]: entry["score"] for entry in row} for row in rows]

    pairs = list(zip(TEXTS, ASPECTS, strict=True))
    joined_pairs = [f"{text} [SEP] {aspect}" for text, aspect in pairs]
    tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=True)
    model = AutoModel.from_pretrained(name, trust_remote_code=True)
    classifier = AutoModelForSequenceClassification.from_pretrained(name, trust_remote_code=True)
    extract = pipeline("aspect-sentiment", model=name, trust_remote_code=True, device="cpu")
    classify = pipeline("text-classification", model=name, trust_remote_code=True, device="cpu")
    scores = {
        "aspect-sentiment": classify_aspects(extract),
        "text_pair": index_by_label(classify([{"text": t, "text_pair": a} for t, a in pairs], top_k=None)),
        "[SEP]": index_by_label(classify(joined_pairs, top_k=None)),
        "AutoModel": [compute_scores(model, *pair)[0] for pair in pairs],
        "padded batch": compute_scores(classifier, TEXTS, ASPECTS, padding=True),
    }
    if (handler_path := Path(name) / "handler.py").is_file():
        scores["handler"] = index_by_label(
            runpy.run_path(handler_path)["EndpointHandler"](name)({"inputs": joined_pairs})
        )
    return {
        "dtypes": sorted({str(p.dtype) for module in (model, classifier, extract.model) for p in module.parameters()}),
        "extracted": extract(TEXTS, **select_options(model.config)),
        "scores": scores,
    }


if __name__ == "__main__":
    sys.modules["lagcn"] = None  # Python then refuses to import it, however it was installed
    assert find_spec("lagcn") is None
    sys.path[:0] = filter(None, sys.argv[1:2])
    import transformers

    print(json.dumps([transformers.__version__, [_run_every_interface(name) for name in sys.argv[2:]]]))
