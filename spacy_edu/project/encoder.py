"""Training, scoring and exporting an encoder."""

from pathlib import Path

import spacy
from thinc.api import Config

from ..data.brackets import read_brackets
from ..data.document import Document, indices_from
from ..encoding.backends import load_network
from ..encoding.encoder import fingerprint
from ..errors import EduError
from ..io.finding import find_files
from ..io.inputs import ReadOptions, read_files
from ..models.catalogue import load_encoder
from ..storage.folders import write_folder
from ..storage.model_files import sha256
from ..training.examples import GoldSentence
from ..training.export import export_benepar
from ..training.loop import train_network
from ..training.recipe import Recipe, new_network
from ..training.reserve import reserved_names
from ..training.saving import network_to_files
from ..training.scores import encoder_scores


def train(config: Path, train_path: Path, dev_path: Path, output: Path) -> None:
    try:
        recipe = Recipe(**Config().from_disk(config)["encoder"])
    except (KeyError, TypeError) as error:
        raise EduError(f"{config}: {error}. See configs/encoder_compact.cfg.") from error
    named = gold_documents(train_path)
    reserved = reserved_names(named)
    documents = [named[name] for name in sorted(named) if name not in reserved]
    if not documents:
        raise EduError(f"{train_path} has too few documents to reserve some. Add more.")
    print(f"Training on {len(documents)} documents, with {len(reserved)} reserved for the CRFs")
    dev = [sentence for document in gold_documents(dev_path).values() for sentence in document]
    learnt = {fingerprint([w for s in document for w in s.words]) for document in documents}

    network = new_network(recipe, [sentence for document in documents for sentence in document])
    tokenizer = spacy.blank("en").tokenizer
    # A checkpoint resumes only the run that wrote it.
    run = sha256(f"{recipe} {sorted(learnt)}".encode())[:8]
    checkpoint = output.with_name(f"{output.name}-{run}.checkpoint")
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    train_network(
        network,
        documents,
        recipe,
        lambda text: [token.text for token in tokenizer(text) if not token.is_space],
        checkpoint,
        lambda stage: print(
            f"\n{stage}, dev sample: {encoder_scores(network, dev[::5])}", flush=True
        ),
    )
    write_folder(output, network_to_files(network, recipe.adapted_encoder(), learnt))
    checkpoint.unlink(missing_ok=True)
    score(str(output), dev_path)


def score(name: str, corpus: Path) -> None:
    sentences = [sentence for document in gold_documents(corpus).values() for sentence in document]
    print(
        f"{name}, on {corpus}: {encoder_scores(load_network(load_encoder(name), None), sentences)}"
    )


def export(name: str, output: Path) -> None:
    export_benepar(load_network(load_encoder(name), None), output)
    print(f"Exported {name} as a benepar model to {output}")


def gold_documents(path: Path) -> dict[str, list[GoldSentence]]:
    documents = read_files(find_files([path], annotated=True), ReadOptions())
    return {document.name: gold_sentences(document) for _, document in documents}


def gold_sentences(document: Document) -> list[GoldSentence]:
    if document.trees is None or document.tokens is None:
        raise EduError(f"{document.place} has no trees. Convert the corpus with --trees PATH.")
    tokens, text = document.tokens, document.text
    starts = [start for start, _ in tokens]
    edu_starts = indices_from(starts, (edu.start for edu in document.require_edus()))
    paragraph_starts = indices_from(starts, document.paragraph_starts())
    sentences = []
    first = 0
    for _, tree in read_brackets("\n".join(document.trees), document.place):
        own = range(first, first + len(tree.tags))
        sentences.append(
            GoldSentence(
                words=tuple(text[slice(*tokens[i])] for i in own),
                spaces=tuple(starts[i + 1 : i + 2] != [tokens[i][1]] for i in own),
                tree=tree,
                edu_starts=tuple(i in edu_starts for i in own),
                opens_paragraph=first in paragraph_starts,
            )
        )
        first = own.stop
    return sentences
