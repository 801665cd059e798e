"""Training a multilingual encoder's adapters and one of its heads further, on a user's corpus."""

import sys
from collections.abc import Sequence

from ..encoding.encoder import Encoder
from ..errors import require_torch
from .crfs import GoldPassage
from .reserve import reserved_names
from .sentences import Tokenise
from .untagged import untagged_sentences

LEAST_DOCUMENTS, LEAST_WORDS = 5, 3000
_MOST_EPOCHS, _MOST_WORDS_READ = 4, 100_000
_RESERVED_SHARE = 0.1


def tuned_encoder(
    encoder: Encoder,
    guidelines: str,
    corpus: Sequence[GoldPassage],
    tokenise: Tokenise,
    encoder_path: str | None,
) -> Encoder | None:
    """Train the encoder further on a corpus. Give None if the corpus is too small for that.

    The head for `guidelines` is the one trained. A tenth of the documents is reserved for the CRFs.
    """
    unseen = {gold.fingerprint for gold in corpus} - encoder.learnt_documents
    reserved = reserved_names(unseen, _RESERVED_SHARE)
    learnt = [gold for gold in corpus if gold.fingerprint not in reserved]
    words = sum(len(gold.passage.words) for gold in learnt)
    if len(unseen) < LEAST_DOCUMENTS or words < LEAST_WORDS or not encoder.pretrained:
        print(
            f"Only the CRFs are fitted. With {LEAST_DOCUMENTS} new documents and {LEAST_WORDS} "
            "words, the encoder is trained too.",
            file=sys.stderr,
        )
        return None
    require_torch("Training the encoder")
    from .curriculum import Curriculum
    from .loop import train_network
    from .recipe import Recipe, new_network
    from .saving import network_to_files

    recipe = Recipe.continuing(
        encoder,
        epochs=min(_MOST_EPOCHS, _MOST_WORDS_READ / words),
        learning_rate=0.0005,
        head_learning_rate=0.0005,
        dropout=0.0,
        masked_share=0.03,
        encoder_path=encoder_path,
    )
    network = new_network(recipe, [], encoder)
    curriculum = Curriculum(recipe, network.tokenizer, tokenise, encoder.heads.index(guidelines))
    batches = curriculum.batches(list(map(untagged_sentences, learnt)), [])
    train_network(network, batches, recipe, None, lambda stage: None)
    fingerprints = encoder.learnt_documents | {gold.fingerprint for gold in learnt}
    return Encoder.from_files(network_to_files(network, encoder.pretrained, fingerprints))
