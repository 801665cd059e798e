"""Measures how much of a question's evidence is retrieved from each splitter's chunks.

pip install -e ".[splitters]"
python -m benchmarks.retrieval chroma.jsonl covid-qa.jsonl

A line of each file is a document: its "text", and its "questions". Each of those has a "question",
and its "evidence" as pairs of character offsets.

A document's chunks are ranked by their cosine with the question, under all-MiniLM-L6-v2. Their text
is taken in that order up to a budget of 800, 1,600 or 3,200 characters, so that larger chunks win
nothing. The figure is the share of the evidence found, averaged over those budgets. Every second
question is kept for tuning. Suitable sets are Chroma's `chunking_evaluation` (Smith & Troynikov
2024) and COVID-QA (Möller et al. 2020).
"""

import argparse
import hashlib
import json
import sqlite3
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

from .pages import table
from .resampling import RESAMPLES
from .splitters import OURS, splitters

SIZES, BUDGETS = (200, 400, 800), (800, 1600, 3200)
EMBEDDER, MOST_PIECES = "Xenova/all-MiniLM-L6-v2", 256
# Questions alternate between the half that the costs were tuned on and the half that is reported.
HALVES = {"tuning": slice(0, None, 2), "held-out": slice(1, None, 2)}


class Embedder:
    """Embeds texts by mean pooling, and keeps each vector in a file for later runs."""

    def __init__(self, cache: Path) -> None:
        from spacy_edu.encoding.onnx_reader import onnxruntime  # imported with its telemetry off

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        network = hf_hub_download(EMBEDDER, "onnx/model_quantized.onnx")
        self._session = onnxruntime.InferenceSession(network, options)
        self._tokenizer = Tokenizer.from_file(hf_hub_download(EMBEDDER, "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MOST_PIECES)
        self._cache = sqlite3.connect(cache, timeout=600)
        self._cache.execute("CREATE TABLE IF NOT EXISTS vectors (key PRIMARY KEY, vector)")

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Give a vector of length 1 for each text."""
        with self._cache:
            return np.stack([self._vector(text) for text in texts])

    def _vector(self, text: str) -> NDArray[np.float32]:
        """Embed one text alone, because in int8 a vector would depend on the rest of its batch."""
        pieces = np.array([self._tokenizer.encode(text).ids], np.int64)
        key = hashlib.sha256(pieces.tobytes()).digest()
        if row := self._cache.execute("SELECT vector FROM vectors WHERE key = ?", [key]).fetchone():
            return np.frombuffer(row[0], np.float32)
        inputs = {
            "input_ids": pieces,
            "attention_mask": np.ones_like(pieces),
            "token_type_ids": np.zeros_like(pieces),
        }
        vector = self._session.run(None, inputs)[0][0].mean(0)
        vector /= np.linalg.norm(vector)
        self._cache.execute("INSERT INTO vectors VALUES (?, ?)", [key, vector.tobytes()])
        return vector


def offsets_of(chunks: Sequence[str], text: str) -> list[tuple[int, int]]:
    """Find each chunk in the text, less the whitespace around it."""
    offsets, end = [], 0
    for chunk in filter(None, map(str.strip, chunks)):
        start = text.index(chunk, end)
        offsets.append((start, end := start + len(chunk)))
    return offsets


def recalls(
    document: dict[str, Any], chunks: Sequence[str], embed: Embedder, half: str
) -> list[float]:
    """Give each question's evidence recall in per cent, as a mean over the budgets."""
    text, questions = document["text"], document["questions"][HALVES[half]]
    if not questions:
        return []
    offsets = offsets_of(chunks, text)
    vectors = embed([text[start:end] for start, end in offsets])
    results = []
    for question in questions:
        evidence = {i for start, end in question["evidence"] for i in range(start, end)}
        taken: list[int] = []
        for best in np.argsort(-vectors @ embed([question["question"]])[0], kind="stable"):
            taken += range(*offsets[best])
            if len(taken) >= max(BUDGETS):
                break
        found = [len(evidence.intersection(taken[:budget])) for budget in BUDGETS]
        results.append(100 * float(np.mean(found)) / len(evidence))
    return results


def lead(ours: NDArray[np.float64], theirs: NDArray[np.float64]) -> str:
    """Describe our lead, with its 95% interval by a paired bootstrap over the questions."""
    differences = (ours - theirs).mean(0)
    draws = np.random.default_rng(0).choice(differences, (RESAMPLES, len(differences)))
    low, high = np.percentile(draws.mean(1), [2.5, 97.5])
    return f"{differences.mean():+.1f} ({low:+.1f} to {high:+.1f})"


def rows_for(path: Path, embed: Embedder, half: str, others: Sequence[str]) -> list[list[object]]:
    """Score our splitter and the named others on one file of documents."""
    documents = list(map(json.loads, path.read_text("utf-8").splitlines()))
    by_size: dict[str, list[list[float]]] = {}
    for size in SIZES:
        for name in (OURS, *others):
            split = splitters(size)[name]
            scores = (recalls(item, split(item["text"]), embed, half) for item in documents)
            by_size.setdefault(name, []).append([recall for found in scores for recall in found])
    results = {name: np.array(scores) for name, scores in by_size.items()}
    return [
        [
            f"`{path.stem}`, {scores.shape[1]} questions",
            f"{name} {version(name)}",
            *map(float, scores.mean(1)),
            float(scores.mean()),
            "" if name == OURS else lead(results[OURS], scores),
        ]
        for name, scores in results.items()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--half", choices=list(HALVES), default="held-out")
    parser.add_argument("--cache", type=Path, default="embeddings.sqlite")
    others = [name for name in splitters(SIZES[0]) if name != OURS]
    parser.add_argument("--others", nargs="+", choices=others, default=others)
    args = parser.parse_args()
    embed = Embedder(args.cache)
    rows = [row for path in args.files for row in rows_for(path, embed, args.half, args.others)]
    print(table(["set", "splitter", *map(str, SIZES), "mean", "our lead"], rows))


if __name__ == "__main__":
    main()
