"""A node parser for LlamaIndex."""

from collections.abc import Callable, Sequence
from typing import Any

from ..chunking.chunker import Chunker
from .splitting import shared_pipeline, split

try:
    from llama_index.core.bridge.pydantic import Field
    from llama_index.core.node_parser import NodeParser
    from llama_index.core.node_parser.node_utils import build_nodes_from_splits
    from llama_index.core.schema import BaseNode, MetadataMode
    from llama_index.core.utils import get_tokenizer, get_tqdm_iterable
except ImportError as error:
    raise ImportError(
        'This needs LlamaIndex. In a clone of spacy-edu: pip install ".[llama-index]"'
    ) from error


class EduNodeParser(NodeParser):
    """Splits where `spacy_edu.chunks` does, and puts the headings above in a node's metadata.

    chunk_size, chunk_overlap, length: its max_length, overlap and length. Without a length,
        LlamaIndex's own tokenizer counts. Metadata is not counted.
    model, layout: as for `spacy_edu.load`.
    """

    chunk_size: int = 512
    chunk_overlap: int = 0
    length: Callable[[str], float] | None = Field(default=None, exclude=True)
    model: str = "default"
    layout: str | None = None

    @classmethod
    def class_name(cls) -> str:
        return "EduNodeParser"

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **_: Any
    ) -> list[BaseNode]:
        length = self.length or (lambda text: len(get_tokenizer()(text)))
        chunker = Chunker(self.chunk_size, length, self.chunk_overlap)
        nlp = shared_pipeline(self.model, self.layout)
        parsed: list[BaseNode] = []
        for node in get_tqdm_iterable(nodes, show_progress, "Chunking"):
            chunks = list(split(nlp, node.get_content(MetadataMode.NONE), chunker))
            built = build_nodes_from_splits(
                [chunk.text for chunk in chunks], node, id_func=self.id_func
            )
            for own, chunk in zip(built, chunks, strict=True):
                own.start_char_idx, own.end_char_idx = chunk.start, chunk.start + len(chunk.text)
                if self.include_metadata and "headings" not in node.metadata:
                    own.metadata["headings"] = chunk.headings
            parsed += built
        return parsed

    def _postprocess_parsed_nodes(
        self, nodes: list[BaseNode], parent_doc_map: Any
    ) -> list[BaseNode]:
        """LlamaIndex finds offsets by searching, which goes wrong where a text repeats itself."""
        exact: list[Any] = [(own, own.start_char_idx, own.end_char_idx) for own in list[Any](nodes)]
        nodes = super()._postprocess_parsed_nodes(nodes, parent_doc_map)
        for node, start, end in exact:
            node.start_char_idx, node.end_char_idx = start, end
        return nodes
