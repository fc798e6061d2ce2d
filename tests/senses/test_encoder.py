"""Another encoder from a folder, and one that cannot be had."""

import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import orjson
import pytest
from django.conf import settings
from safetensors.numpy import save_file
from scipy.special import erf, softmax

from core.errors import Unavailable
from core.senses import encoder, yardstick

WIDTH, HEADS = 32, 2
DENSE = {f"attention.self.{part}": (WIDTH, WIDTH) for part in ("query", "key", "value")}
DENSE |= {"attention.output.dense": (WIDTH, WIDTH), "intermediate.dense": (64, WIDTH)}
DENSE |= {"output.dense": (WIDTH, 64)}


@pytest.fixture
def model(tmp_path, monkeypatch):
    """A folder with a BERT of two layers and random weights; and those weights."""
    folder, random = tmp_path / "model", np.random.default_rng(0)
    folder.mkdir()
    shutil.copy(encoder.prepare(settings.TEVO_ENCODER) / "tokenizer.json", folder)
    monkeypatch.setenv("TEVO_CACHE", str(tmp_path / "cache"))
    tables = {"word": 30522, "position": 512, "token_type": 2}
    shapes = {f"embeddings.{name}_embeddings": (rows, WIDTH) for name, rows in tables.items()}
    shapes["embeddings.LayerNorm"] = (WIDTH,)
    norms = dict.fromkeys(["attention.output.LayerNorm", "output.LayerNorm"], (WIDTH,))
    shapes |= {f"encoder.layer.{n}.{k}": v for n in (0, 1) for k, v in (DENSE | norms).items()}
    weights = {}
    for name, shape in shapes.items():
        weights[f"{name}.weight"] = random.normal(len(shape) == 1, 0.2, shape).astype("f")
        weights[f"{name}.bias"] = random.normal(0, 0.1, shape[0]).astype("f")
    save_file(
        {f"bert.{name}": value for name, value in weights.items()}, folder / "model.safetensors"
    )
    config = {"model_type": "bert", "num_attention_heads": HEADS, "num_hidden_layers": 2}
    (folder / "config.json").write_bytes(orjson.dumps(config))
    return folder, weights


def bert(weights, ids):
    def dense(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)
        return x * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    rows = {"word": ids, "position": range(len(ids)), "token_type": 0}
    x = sum(weights[f"embeddings.{name}_embeddings.weight"][at] for name, at in rows.items())
    x = norm(x, "embeddings.LayerNorm")
    for at in ("encoder.layer.0.", "encoder.layer.1."):
        parts = (np.split(dense(x, at + name), HEADS, axis=1) for name in list(DENSE)[:3])
        heads = [softmax(q @ k.T / 4, axis=1) @ v for q, k, v in zip(*parts, strict=True)]
        x += dense(np.hstack(heads), at + "attention.output.dense")
        x = norm(x, at + "attention.output.LayerNorm")
        wide = dense(x, at + "intermediate.dense")
        x += dense(wide * (1 + erf(wide / 2**0.5)) / 2, at + "output.dense")
        x = norm(x, at + "output.LayerNorm")
    return x


def test_the_converted_graph_computes_bert(model):
    folder, weights = model
    own = encoder.load(str(folder))
    vectors = own.encode([("the", " river bank", " was steep and very wet"), ("", "bank", "")])
    for vector, text, place in zip(
        vectors, ["the river bank was steep and very wet", "bank"], [[2, 3], [1]], strict=True
    ):
        expected = bert(weights, own.tokenizer.encode(text, padding=None).ids)[place].mean(axis=0)
        assert np.corrcoef(vector, expected)[0, 1] > 0.995


def test_distances_are_stretched_to_those_of_the_default_model():
    assert encoder.stretch_of(settings.TEVO_ENCODER) == 1

    def deaf(uses):
        """The same vector for a word in any context."""
        return np.array(
            [np.random.default_rng(list(w.strip().encode())).random(9) for _, w, _ in uses]
        )

    assert yardstick.stretch(deaf) == 3


def test_senses_come_from_a_model_in_a_folder(decades, ask, model):
    answer = ask(decades, "plant", encoder=str(model[0]))
    assert answer["paths"]
    assert (decades.folder / f"reference-{encoder.identity(str(model[0]))}").is_dir()


def test_a_model_of_another_kind_is_refused_and_can_be_mended(model):
    config = model[0] / "config.json"
    right = config.read_bytes()
    config.write_text('{"model_type": "gpt2"}')
    with pytest.raises(Unavailable, match="it is a gpt2"):
        encoder.prepare(str(model[0]))
    assert not encoder.is_ready(str(model[0]))
    config.write_bytes(right)
    assert encoder.prepare(str(model[0])).is_dir()


def test_a_model_that_cannot_be_fetched_is_named_and_lists_still_work(decades, tmp_path):
    class NoHub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(404)

    script = (
        "import sys, pathlib, core.build, core.senses.answer as a\n"
        "build = core.build.Build(pathlib.Path(sys.argv[1]))\n"
        "print(len(a.senses_of(build, q='radio', method='lists')['paths']))\n"
        "a.senses_of(build, q='radio', encoder='some/model')"
    )
    with HTTPServer(("127.0.0.1", 0), NoHub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        places = {"HF_HOME": str(tmp_path), "TEVO_CACHE": str(tmp_path), "NO_PROXY": "127.0.0.1"}
        done = subprocess.run(
            [sys.executable, "-c", script, decades.folder],
            env=os.environ | places | {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"},
            capture_output=True,
            encoding="utf-8",
        )
        hub.shutdown()
    assert done.stdout == "1\n"
    assert "Unavailable: The language model “some/model” could not be fetched" in done.stderr
