"""Label Studio's JSON: a list of tasks, each with its `data` and `annotations`. JSON-MIN is read too."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from fieldcut.errors import FieldcutError
from fieldcut.formats.labels.offsets import code_points, newline_points, recounted, utf16_points
from fieldcut.records import Record, Span, checked

# A task has one of these keys if anybody may have annotated it.
KEYS = frozenset({"annotations", "completions", "annotation_id"})


def text_of(task: Mapping[str, Any], key: str) -> str | None:
    """A task's text: the value of `key` in its data, or else the only text there, or the one that its regions quote."""
    data = task.get("data", task if "annotation_id" in task else None)
    if not isinstance(data, dict):
        return None
    if key in data or key != "text":
        return data[key] if isinstance(data.get(key), str) else None
    texts = [value for value in data.values() if isinstance(value, str)]
    if len(texts) > 1:
        regions = _regions(task) or ()
        if len(targets := {_target(task, region) for region in regions}) == 1 and (target := targets.pop()):
            return str(data[target])
        quotes = [_squeezed(region.get("text")) for region in regions]
        texts = [text for text in texts if any(quotes) and all(quote in _squeezed(text) for quote in quotes)]
    return texts[0] if len(texts) == 1 else None


def example_of(task: Mapping[str, Any], text: str, place: str, is_chosen: bool) -> Record | None:
    """What a person marked in `task`, if anybody did. A prediction is not an example.

    Regions on another of the task's texts are left out if the user has chosen `text`, and are otherwise an error.
    """
    if (regions := _regions(task)) is None:
        return None
    spans = []
    for region in regions:
        if (target := _target(task, region)) is None or task["data"][target] == text:
            spans.append(_span(region, text, place))
        elif not is_chosen:
            raise FieldcutError(
                f"{place}: it has several texts, and a region is marked on {target!r}. "
                f"Choose the text with --column, as in --column {target}."
            )
    return checked(Record(text, tuple(spans)), place) if spans or not regions else None


def superseded(rows: Sequence[Any], key: str) -> set[int]:
    """JSON-MIN has a row for each annotation. These are the rows of a task that has a later one."""
    tasks: dict[tuple[str, str | None], list[int]] = {}
    for at, row in enumerate(rows):
        if isinstance(row, dict) and "annotation_id" in row and "id" in row:
            tasks.setdefault((str(row["id"]), text_of(row, key)), []).append(at)
    ranked = (sorted(same, key=lambda at: (bool(_regions(rows[at])), _recency(rows[at]))) for same in tasks.values())
    return {at for same in ranked for at in same[:-1]}


def written(rows: Sequence[Record | str]) -> Iterator[str]:
    """The tasks, for a project that has `<Text name="text" value="$text"/>` and `<Labels name="label">`."""
    yield "["
    for number, row in enumerate(rows):
        yield ("," if number else "") + "\n" + json.dumps(_task(row), ensure_ascii=False)
    yield "\n]\n"


def _regions(task: Mapping[str, Any]) -> list[dict[str, Any]] | None:
    """The labelled stretches of a task's best annotation: the ground truth, or else the latest that was not skipped."""
    if "annotation_id" in task:
        return [item for value in task.values() for item in _objects(value) if "labels" in item] or None
    annotations = _objects(task.get("annotations", task.get("completions")))
    kept = [
        a for a in annotations if isinstance(a.get("result"), list) and not (a.get("was_cancelled") or a.get("skipped"))
    ]
    if not kept:
        return None
    best = max(reversed(kept), key=lambda a: (bool(a.get("ground_truth")), _recency(a)))
    results = [result for result in _objects(best["result"]) if isinstance(result.get("value"), dict)]
    regions = [
        result["value"] | {"to_name": result.get("to_name")} for result in results if "labels" in result["value"]
    ]
    return regions if regions or not best["result"] else None  # A task that was only classified says nothing of fields.


def _recency(annotation: Mapping[str, Any]) -> tuple[float, int]:
    """A key that sorts annotations by when they were last changed, and then by their ids."""
    number = annotation.get("annotation_id", annotation.get("id"))
    try:
        moment = datetime.fromisoformat(annotation.get("updated_at") or annotation["created_at"]).timestamp()
    except (KeyError, TypeError, ValueError):
        moment = 0
    return moment, number if isinstance(number, int) else 0


def _target(task: Mapping[str, Any], region: Mapping[str, Any]) -> str | None:
    """The key in the task's data that a region is marked on, if its `to_name` is such a key and it fits that text."""
    data, name = task.get("data"), region.get("to_name")
    if isinstance(data, dict) and isinstance(name, str) and isinstance(data.get(name), str):
        return name if _edges(region, data[name]) else None
    return None


def _objects(items: object) -> list[dict[str, Any]]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _edges(region: Mapping[str, Any], text: str) -> tuple[int, int] | None:
    """Versions of Label Studio count differently, so the count is the one that gives the region's stored text."""
    for count in (code_points, utf16_points, newline_points):
        edges, stored = recounted(region.get("start"), region.get("end"), count(text)), region.get("text")
        if edges and (stored is None or _squeezed(text[slice(*edges)]) == _squeezed(stored)):
            return edges
    return None


def _span(region: Mapping[str, Any], text: str, place: str) -> Span:
    start, end, labels, stored = region.get("start"), region.get("end"), region["labels"], region.get("text")
    if not isinstance(labels, list) or len(labels) != 1:
        raise FieldcutError(f"{place}: the region from {start!r} to {end!r} has the labels {labels!r}. Give it one.")
    if edges := _edges(region, text):
        return Span(*edges, labels[0])
    raise FieldcutError(
        f"{place}: the region {stored!r:.80} is not at {start!r} to {end!r} in the task's text. The text may have "
        "changed since it was labelled, or be only a link to it. Label the task again, or name its text with --column."
    )


def _squeezed(text: object) -> str:
    """A region's stored text has its spacing collapsed, and may spell a line break as two characters."""
    return re.sub(r"\s|\\n", "", text) if isinstance(text, str) else ""


def _task(row: Record | str) -> dict[str, Any]:
    if isinstance(row, str):
        return {"data": {"text": row}}
    result = [
        {
            "id": f"field{number}",
            "from_name": "label",
            "to_name": "text",
            "type": "labels",
            "value": {"start": s.start, "end": s.end, "text": row.text[s.start : s.end], "labels": [s.label]},
        }
        for number, s in enumerate(row.spans)
    ]
    if row.confidence is None:
        return {"data": {"text": row.text}, "annotations": [{"result": result}]}
    prediction = {"model_version": "fieldcut", "score": row.confidence, "result": result}
    return {"data": {"text": row.text}, "predictions": [prediction]}
