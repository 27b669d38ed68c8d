"""The memory of `selector.features.matches`."""

import numpy as np

from selector.arrays import Arrays
from selector.features.matches import signatures
from training.features.tokenised import TokenisedCorpus


def build(corpus: TokenisedCorpus) -> Arrays:
    signed, forms, sizes = [], [], []
    for bundle in corpus.bundles:
        tokens, targets = bundle.unpack()
        paired = tokens.lengths[: bundle.size] > 0
        signed.append(signatures(tokens, bundle.size)[paired])
        forms.append(tokens.grams[0, targets][paired[tokens.segment[targets] - bundle.size]])
        sizes.append(tokens.lengths[bundle.size :][paired] + 1)
    nothing = np.zeros((1, signed[0].shape[1]), np.uint32)
    return {
        "signatures": np.concatenate([nothing, *signed]),
        "forms": np.concatenate(forms),
        "bounds": np.concatenate([[0, 0], *sizes]).cumsum(),
    }
