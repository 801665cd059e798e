"""The settings that a model of format 1 was trained with, but does not record.

Such a model must keep its results, so never change these values.
"""

from typing import Any

_SPELLING = {
    "whole_words": [
        *(["-LRB-", "("], ["-RRB-", ")"], ["-LSB-", "["]),
        *(["-RSB-", "]"], ["-LCB-", "{"], ["-RCB-", "}"]),
    ],
    "longest_word": 60,
    "marks": [["‘’‚‛‹›`´ʼ", "'"], ["“”„‟«»", '"'], ["‐‑−", "-"], ["―", "—"]],
    "normal_form": "NFKC",
    "unseen_categories": ["Cc", "Cf", "Cs", "Zs", "Zl", "Zp"],
    "runs": [["''", '"'], ["--+", "—"]],
}
READING_RULES = {
    "spelling": _SPELLING,
    "attached_words": r"[.,;:!?%)\]}]+|n't|'(s|d|m|re|ve|ll)",
    "lowers_capitals": True,
    "most_pieces_per_word": 12,
    "window_sizes": [128, 224],
    "margin_words": 8,
    "sentence_log_odds": 1.5,
    "pauses": ",;:.!?—",
    "full_stops": ".!?。！？؟।",
}
FEATURE_RULES = {"spelling": _SPELLING, "value_beside_evidence": 0.4, "surest_log_odds": 12.0}


def method(has_evidence: bool) -> dict[str, Any]:
    """Give the fields of a `Method`. They follow from whether the CRFs use encoder evidence."""
    backend, syntax = ("onnx", "windows") if has_evidence else ("torch", "sentences")
    text = {"layout": "prose", "splits_glued_words": False}
    return {**text, "backend": backend, "syntax": syntax, "guidelines": ""}


def crf_scoring(has_evidence: bool) -> str:
    """Say how the CRFs are scored. That too follows from whether they use encoder evidence."""
    return "arrays" if has_evidence else "crfsuite"
