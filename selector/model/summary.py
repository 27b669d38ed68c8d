"""A manifest in words."""

from pathlib import Path

from selector.model.manifest import NAME, Manifest, damaged


def describe(manifest: Manifest) -> str:
    settings = manifest.settings
    signals = [f"signal {each.name}" for each in manifest.signals]
    features = ", ".join([*manifest.families, *signals])
    facts = {
        "model": f"{manifest.identity}, preset {settings.get('preset')}",
        "engines": ", ".join(manifest.engines),
        "languages": f"{manifest.source_lang or 'any'} to {manifest.target_lang or 'any'}",
        "features": features if manifest.ranker else f"none; it takes {manifest.ranking[0]}",
        "quality": manifest.quality.meaning if manifest.quality else "not estimated",
        "trained on": ", ".join(f"{n:,} {what}" for what, n in manifest.data.items() if n),
        "gain": "not measured, for want of unbiased rows",
    }
    if manifest.qe and not manifest.signals and not manifest.quality:
        facts["quality"] = "from the signal qe, where a row has it or --qe supplies it"
    if found := manifest.measured:
        try:
            facts["gain"] = (
                "{gain:+.2f} {metric} over {best_engine} (95% interval {low:+.2f} to {high:+.2f}), "
                "by cross-validation on {rows:,} rows".format_map(found)
            )
            facts["signature"] = found["signature"]
        except (KeyError, TypeError, ValueError) as error:
            raise damaged(Path(NAME), f"'measured' is incomplete: {error}") from error
    if manifest.unknowns:
        given = (f"{kind} from {engine}" for engine, kind in manifest.unknowns.items())
        facts["unknowns"] = ", ".join(given)
    return "\n".join(f"{name:11}{fact}" for name, fact in facts.items())
