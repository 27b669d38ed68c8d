"""Brings the manifest of an earlier format up to the current one. No other file changes."""

from typing import Any

_GRAPHS = {"evidence": "network", "svm": "svm", "confidence": "confidence"}
_PENALTIES = {"lost_numbers": 0.5, "unknown_words": 0.1, "unknown_share": 3.0}


def migrate(fields: dict[str, Any]) -> dict[str, Any]:
    for number, step in enumerate((_from_format_1, _from_format_2), 1):
        if fields["format"] == number:
            fields = step(fields)
    return fields


def _from_format_2(old: dict[str, Any]) -> dict[str, Any]:
    """Only the features of its ranker told whether it treats all engines alike."""
    if ranker := old.get("ranker"):
        knows_engines = any(f"is_{engine}" in ranker["features"] for engine in old["engines"])
        ranker = ranker | {"symmetric": not knows_engines}
    return old | {"ranker": ranker, "format": 3}


def _from_format_1(old: dict[str, Any]) -> dict[str, Any]:
    """It had a list of stages, of which the last one serves, and its penalties were in the code."""
    stages = old["stages"]
    new = {name: value for name, value in old.items() if name != "stages"} | {"format": 2}
    if not stages:
        return new
    stage, number = stages[-1], len(stages) - 1
    renamed = {f"{was}-{number}.onnx": f"{now}.onnx" for was, now in _GRAPHS.items()}
    # A check now sets aside a candidate that lost a placeholder, so that feature never differs.
    features = ["constant" if name == "lost_placeholders" else name for name in stage["features"]]
    network = {"inputs": stage["evidence_features"], "linear_weights": stage["worth"]}
    return new | {
        "files": {renamed.get(name, name): file for name, file in old["files"].items()},
        "families": stage["families"],
        "network": network if network["inputs"] else None,
        "ranker": {
            "features": features,
            "scale": stage["scale"],
            "engine_bias": stage["offsets"],
            "penalties": {name: cost for name, cost in _PENALTIES.items() if name in features},
        },
    }
