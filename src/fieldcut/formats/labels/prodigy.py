"""Prodigy's JSON Lines, which is fieldcut's own form with the annotator's verdict under `answer`."""

from collections.abc import Mapping
from typing import Any


def is_declined(data: Mapping[str, Any]) -> bool:
    """Whether the annotator rejected or ignored this record or span."""
    return data.get("answer") in ("reject", "ignore")


def accepted(data: Mapping[str, Any]) -> Mapping[str, Any]:
    """`data` without its declined spans. A yes or no to single spans says nothing of the rest of the text."""
    if not isinstance(spans := data["spans"], list):
        return data
    kept = [span for span in spans if not (isinstance(span, dict) and is_declined(span))]
    return {**data, "spans": kept, "partial": True} if kept != spans or data.get("_view_id") == "ner" else data
