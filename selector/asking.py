"""Engines that are given as functions, and called only when they are needed."""

from collections.abc import Callable, Sequence

from selector.choice import Choice
from selector.notices import logger, say_once
from selector.request import Request, checked_text


def ask(
    request: Request,
    engines: Sequence[str],
    judge: Callable[[Request], Choice],
    below: float | None,
) -> Request:
    """Call the functions in order, until a candidate before the next one is good enough.

    Raises the last engine's error if they all raise.
    """
    judged = 0
    for at, engine in enumerate(engines):
        if not (function := request.not_asked.get(engine)):
            continue
        earlier = (name for name in engines[judged:at] if name not in request.absent)
        if any(_will_do(judge(_alone(request, engines, name)), below) for name in earlier):
            break
        judged, texts = at, list(request.candidates)
        waiting = {name: own for name, own in request.not_asked.items() if name != engine}
        try:
            output = function(request.source)
        except Exception as error:
            if len(request.absent) == len(engines) and not any(waiting.values()):
                raise
            logger.warning("the engine %s failed (%s: %s)", engine, type(error).__name__, error)
            request = request._replace(failed=(*request.failed, engine))
        else:
            texts[at] = checked_text(engine, "" if output is None else output)
        request = request._replace(candidates=texts, not_asked=waiting)
    if request.signals:  # Those of an engine without an output describe nothing.
        own = zip(engines, request.signals, strict=True)
        request = request._replace(signals=[{} if e in request.absent else s for e, s in own])
    return request


def _alone(request: Request, engines: Sequence[str], engine: str) -> Request:
    texts = zip(engines, request.candidates, strict=True)
    return request._replace(
        candidates=[text if name == engine else "" for name, text in texts],
        not_asked=dict.fromkeys(set(engines) - {engine}),
        failed=(),
    )


def _will_do(choice: Choice, below: float | None) -> bool:
    if choice.faults or below is None:
        return not choice.faults
    if choice.quality is None:
        say_once(
            "ask_below needs a quality, and this model gives none, so the next engine is asked; "
            "load it with qe=, pass the signal qe, or leave out ask_below"
        )
    return choice.quality is not None and choice.quality >= below
