"""Gives LlamaIndex's nodes their metadata, and says how much room that metadata takes."""

from collections.abc import Collection
from typing import Any

from llama_index.core.schema import BaseNode, TextNode

from ..chunking.chunker import Length
from ..chunking.excerpts import MOST_CONTEXT, text_to_embed
from ..data.chunk import Chunk
from ..data.fields import LANGUAGE
from ..errors import EduError
from .metadata import CONTEXT_LENGTH, HEADINGS, Parent

_NEVER_SHOWN = CONTEXT_LENGTH, LANGUAGE


class NodeMetadata:
    """The metadata of one node's chunks.

    LlamaIndex puts metadata before a node's text, both for the embedding model and for the language
    model. As in its splitters, the longer of those two strings counts towards the limit.
    """

    def __init__(
        self, node: BaseNode, parent: Parent, length: Length, limit: int, is_included: bool
    ) -> None:
        self._node, self._parent, self._is_included = node, parent, is_included
        self._length, self._limit = length, limit
        self._template = getattr(node, "text_template", TextNode().text_template)
        self._leaves_room: dict[tuple[str, ...], bool] = {}

    def require_room(self) -> None:
        """Raise an error if the user's metadata alone takes up the limit."""
        bare = self._rendered(Chunk("a", 0, 1, []), hidden=(HEADINGS, CONTEXT_LENGTH))
        if bare != "a" and (size := self._length(bare)) > self._limit:
            raise EduError(
                f"The metadata of {self._node.node_id} has a length of {size}, and leaves no room "
                f"in a chunk_size of {self._limit}. Raise chunk_size, or name its long keys in "
                "both excluded_embed_metadata_keys and excluded_llm_metadata_keys."
            )

    def embedded(self, chunk: Chunk) -> str:
        """Give a chunk with its metadata, as a model will get it."""
        return self._rendered(chunk, self._hidden(chunk))

    def add_to(self, child: BaseNode, chunk: Chunk) -> None:
        """Put our entries on the node that was made of a chunk. LlamaIndex adds the parent's."""
        if not self._is_included:
            return
        entries, hidden = self._parent.metadata_for(chunk), self._hidden(chunk)
        if self._length(self._rendered(chunk, hidden)) > self._limit:  # a single long token
            hidden = list(entries)
        child.metadata.update(entries)
        for name in ("excluded_embed_metadata_keys", "excluded_llm_metadata_keys"):
            keys = [*getattr(child, name), *(key for key in hidden if key in entries)]
            setattr(child, name, list(dict.fromkeys(keys)))

    def _hidden(self, chunk: Chunk) -> list[str]:
        """Give the keys of ours that no model is shown.

        Headings are hidden if they are in the text as context, or if they leave too little room.
        """
        if chunk.text_with_context is not None:
            return [*_NEVER_SHOWN, HEADINGS]
        if (titles := tuple(chunk.headings)) not in self._leaves_room:
            bare = self._rendered(Chunk("", 0, 0, chunk.headings), hidden=[CONTEXT_LENGTH])
            self._leaves_room[titles] = self._length(bare) <= MOST_CONTEXT * self._limit
        return [*_NEVER_SHOWN] if self._leaves_room[titles] else [*_NEVER_SHOWN, HEADINGS]

    def _rendered(self, chunk: Chunk, hidden: Collection[str]) -> str:
        node, text = self._node, text_to_embed(chunk)
        if not self._is_included:
            return text
        ours = self._parent.metadata_for(chunk)
        entries: dict[str, Any] = node.metadata | ours
        strings = (
            node.metadata_separator.join(
                node.metadata_template.format(key=key, value=str(value))
                for key, value in entries.items()
                if key not in excluded and not (key in ours and key in hidden)
            ).strip()
            for excluded in (node.excluded_embed_metadata_keys, node.excluded_llm_metadata_keys)
        )
        longest = max(strings, key=len)
        return self._template.format(content=text, metadata_str=longest) if longest else text
