"""The splitters that the chunk benchmarks compare."""

from collections.abc import Callable, Sequence

import spacy_edu

Splitter = Callable[[str], Sequence[str]]
OURS = "spacy-edu"


def splitters(limit: int) -> dict[str, Splitter]:
    """Give each splitter by its distribution's name: with its defaults, and with no overlap."""
    import chonkie
    import semantic_text_splitter
    import semchunk
    from langchain_text_splitters import RecursiveCharacterTextSplitter

    recursive = chonkie.RecursiveChunker(chunk_size=limit)
    return {
        OURS: lambda text: [chunk.text for chunk in spacy_edu.split(text, limit)],
        "langchain-text-splitters": RecursiveCharacterTextSplitter(
            chunk_size=limit, chunk_overlap=0
        ).split_text,
        "semantic-text-splitter": semantic_text_splitter.TextSplitter(limit).chunks,
        "chonkie": lambda text: [chunk.text for chunk in recursive(text)],
        "semchunk": semchunk.chunkerify(len, limit),
    }
