"""A model as transformers loads and runs it: what an export is made from and checked against."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor

from selector.arrays import Bools
from selector.errors import ModelError
from selector.pretrained.fluency import CONTEXT
from selector.pretrained.masking import masks
from selector.pretrained.settings import Kind, Settings
from training.pretrained.cache import Family

_WINDOW = 192
_LOADERS = {
    "causal": transformers.AutoModelForCausalLM,
    "masked": transformers.AutoModelForMaskedLM,
    "encoder": transformers.AutoModel,
}


@dataclass(frozen=True)
class Original:
    model: Any
    tokenizer: Any
    settings: Settings

    @property
    def layer(self) -> int:
        """Words align best two thirds of the way up an encoder, so the rest is never run."""
        return -(-2 * self.model.config.num_hidden_layers // 3)

    def pieces(self, text: str) -> list[int]:
        return self.tokenizer(text, add_special_tokens=False).input_ids

    def read(self, texts: Sequence[Sequence[int]]) -> list[Tensor]:
        """For a row's texts, which fit one window: each piece's log-probability or vector."""
        if self.settings.kind != "masked":
            return [self._read(ids) for ids in texts]
        return [
            torch.stack([self._read(ids, hidden) for hidden in own]).sum(0)
            for ids, own in zip(texts, masks(texts, self.settings), strict=True)
        ]

    def _read(self, ids: Sequence[int], hidden: Bools | None = None) -> Tensor:
        """[pieces, 1], or [pieces, width] from an encoder."""
        settings = self.settings
        sequence = torch.tensor([[*settings.opening, *ids, *settings.closing]])
        places = torch.arange(len(ids)) + len(settings.opening)
        if settings.kind == "encoder":
            states = self.model(input_ids=sequence, output_hidden_states=True).hidden_states
            return states[self.layer][0, places]
        if hidden is None:
            logits = self.model(input_ids=sequence, use_cache=False).logits[0, places - 1]
            return logits.log_softmax(1).gather(1, torch.tensor(ids)[:, None])
        sequence[0, places[asked := torch.tensor(hidden)]] = settings.mask
        logits = self.model(input_ids=sequence).logits[0, places]
        return logits.log_softmax(1).gather(1, torch.tensor(ids)[:, None]) * asked[:, None]


def load(family: Family, name: str) -> Original:
    """Load from the hub or a folder. Code that comes with a model is never run."""
    with loading(name):
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        kind = _kind(family, name, config)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        model, report = _LOADERS[kind].from_pretrained(
            name, dtype=torch.float32, trust_remote_code=False, output_loading_info=True
        )
    require_weights(name, report, unused="pooler")
    if not has_pieces(tokenizer):
        raise ModelError(f"{name} has no tokeniser that `tokenizers` can run; name another model")
    return Original(
        model.eval().requires_grad_(False), tokenizer, _settings(name, kind, config, tokenizer)
    )


@contextmanager
def loading(name: str) -> Iterator[None]:
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()  # Its table of unused weights only alarms.
    try:
        yield
    except (OSError, ValueError, ImportError) as error:
        raise ModelError(
            f"cannot load {name}; expected the name of a model on the Hugging Face hub, or a "
            f"folder that save_pretrained wrote ({error})"
        ) from error
    finally:
        transformers.logging.set_verbosity(verbosity)


def require_weights(name: str, report: Any, unused: str) -> None:
    """transformers fills missing weights with noise."""
    if missing := sorted(key for key in report["missing_keys"] if unused not in key):
        raise ModelError(f"{name} has no weights for {missing[0]}; name another model")


def has_pieces(tokenizer: Any) -> bool:
    """transformers makes an empty tokeniser for a model that comes without one."""
    return tokenizer.is_fast and len(tokenizer) > len(tokenizer.all_special_ids) + 1


def _kind(family: Family, name: str, config: Any) -> Kind:
    if not config.is_encoder_decoder:
        if family == "adequacy":
            return "encoder"
        if type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING:
            return "causal" if getattr(config, "is_decoder", False) else "masked"
        if type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
            return "causal"
    expected = "a text encoder" if family == "adequacy" else "a causal or masked language model"
    raise ModelError(f"{name} is a {config.model_type} model, but {family} needs {expected}")


def _settings(name: str, kind: Kind, config: Any, tokenizer: Any) -> Settings:
    if kind == "causal":
        starts = (tokenizer.bos_token_id, tokenizer.eos_token_id)
        opening, closing = [piece for piece in starts if piece is not None][:1], []
    else:
        framed = tokenizer("a", return_special_tokens_mask=True)
        text = [i for i, special in enumerate(framed.special_tokens_mask) if not special]
        opening, closing = framed.input_ids[: text[0]], framed.input_ids[text[-1] + 1 :]
    if (kind == "causal" and not opening) or (kind == "masked" and tokenizer.mask_token is None):
        raise ModelError(f"the tokeniser of {name} has no start or mask token; name another model")

    # Some models keep their first two positions for padding.
    positions = getattr(config, "max_position_embeddings", 2 * _WINDOW) - 2
    window = min(_WINDOW, positions - len(opening) - len(closing))
    if window < 3 * CONTEXT:
        raise ModelError(f"{name} reads only {window} pieces at once; name another model")
    return Settings(
        model=Path(name).resolve().name if Path(name).is_dir() else name,
        kind=kind,
        opening=opening,
        closing=closing,
        mask=tokenizer.mask_token_id,
        window=window,
        packs=False,
        contested_only=True,
    )
