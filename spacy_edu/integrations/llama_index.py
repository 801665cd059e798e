"""A node parser and a reader of files for LlamaIndex."""

import pickle
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence, Sized
from copy import deepcopy
from pathlib import Path
from typing import Any

import srsly

from ..api import read
from ..chunking.chunker import Chunker, Length
from ..chunking.excerpts import MOST_CONTEXT, text_to_embed
from ..data.chunk import Chunk
from ..data.document import Document
from ..data.fields import LANGUAGE
from ..data.pickling import is_versioned, versioned, without_version
from ..errors import EduError, warn
from ..splitting import chunking_engine, split_each
from .metadata import CONTEXT_LENGTH, HEADINGS, Parent, file_metadata, place_metadata

try:
    from llama_index.core import schema
    from llama_index.core.bridge.pydantic import ConfigDict, Field
    from llama_index.core.node_parser import NodeParser
    from llama_index.core.node_parser.node_utils import build_nodes_from_splits
    from llama_index.core.readers.base import BaseReader
    from llama_index.core.schema import BaseNode, MetadataMode, TextNode
    from llama_index.core.utils import get_tokenizer, get_tqdm_iterable
    from pydantic import computed_field, model_validator
except ImportError as error:
    raise ImportError(
        'This needs LlamaIndex. In a clone of spacy-edu: pip install ".[llama-index]"'
    ) from error

_NEVER_SHOWN = CONTEXT_LENGTH, LANGUAGE
# What a length function gives for these texts tells it from others, and is the same in every run.
_SAMPLES = (
    "a",
    "We didn't leave, because the 12:45 ferry was UNSEAWORTHY.\n\n" * 61,
    "# Größe\n\n\tif x_1 <= 3.14159:\r\n    return [y]  # https://example.org/a?b=c",
    "渡轮晚点了。Паром опоздал. تأخرت العبارة 🙂",
)


class EduNodeParser(NodeParser):
    """Splits as `spacy_edu.split` does, and puts a node's headings in its metadata.

    chunk_size: the greatest length of a node as it is embedded: its text with its metadata.
    chunk_overlap: the overlap of `split`.
    length: measures a string. Without it, the tokenizer's tokens are counted.
    tokenizer: gives a string's tokens. None is LlamaIndex's tokenizer.
    context: make each chunk's `text_with_context` the node's text.
    join_sections, model, lang, layout, commercial_only: as for `split`.
    """

    model_config = ConfigDict(extra="forbid")

    chunk_size: int = 512
    chunk_overlap: int = 0
    length: Callable[[str], float] | None = Field(default=None, exclude=True)
    tokenizer: Callable[[str], Sized] | None = Field(default=None, exclude=True)
    join_sections: bool = True
    context: bool = False
    model: str | None = None
    lang: str | None = None
    layout: str | None = None
    commercial_only: bool = False

    @classmethod
    def class_name(cls) -> str:
        return "EduNodeParser"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def sample_lengths(self) -> list[float] | None:
        """Stands for `length` or `tokenizer` in `to_dict`, and so in LlamaIndex's cache key."""
        is_given = self.length or self.tokenizer
        return [float(self._length()(text)) for text in _SAMPLES] if is_given else None

    @model_validator(mode="before")
    @classmethod
    def _checked(cls, arguments: Any) -> Any:
        """Refuse two ways to measure, and leave out what `to_dict` adds to the arguments."""
        if not isinstance(arguments, Mapping):
            return arguments
        measures = [name for name in ("length", "tokenizer") if arguments.get(name)]
        if len(measures) > 1:
            raise EduError("length and tokenizer both say how to measure a text. Pass only one.")
        if arguments.get("sample_lengths") and not measures:
            warn(
                "This EduNodeParser was stored without its length function or tokenizer, so "
                "LlamaIndex's tokenizer counts. Pass yours again: from_dict(stored, length=...)"
            )
        added = {"sample_lengths", "class_name"}
        is_stored_by_0_3 = "sample_lengths" in arguments and "commercial_only" not in arguments
        if is_stored_by_0_3 and arguments.get("model") == "fast":
            added.add("model")  # "fast" let the language pick, as None does now
        if isinstance(arguments.get("id_func"), Mapping):  # it holds only the function's name
            added.add("id_func")
        return {name: value for name, value in arguments.items() if name not in added}

    def __getstate__(self) -> dict[str, Any]:
        """Keep lambdas, which LlamaIndex drops when it sends a parser to another process."""
        functions = {name: getattr(self, name) for name in ("length", "tokenizer", "id_func")}
        sendable = {name: _Sendable(value) for name, value in functions.items() if value}
        return versioned(NodeParser.__getstate__(self.model_copy(update=sendable)))

    def __setstate__(self, state: dict[str, Any]) -> None:
        fields = dict(state["__dict__"])
        if not is_versioned(state) and fields.get("model") == "fast":
            fields["model"] = None  # "fast" let the language pick, as None does now
        super().__setstate__(without_version(state) | {"__dict__": fields})

    def _length(self) -> Length:
        if self.length:
            return self.length
        tokenizer = self.tokenizer or get_tokenizer()
        return lambda text: len(tokenizer(text))

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **_: Any
    ) -> list[BaseNode]:
        given = get_tqdm_iterable(nodes, show_progress, "Chunking")
        return [child for node in given for child in self._children_of(node)]

    def _children_of(self, node: BaseNode) -> Sequence[BaseNode]:
        """Make a node of each of a node's chunks."""
        parent = Parent.of(node.get_content(MetadataMode.NONE), node.metadata)
        chunks, metadata = self._chunks_of(node, parent, Document("", parent.text))
        texts = list(map(text_to_embed, chunks))
        children = build_nodes_from_splits(texts, node, id_func=self.id_func)
        for child, chunk in zip(children, chunks, strict=True):
            child.start_char_idx = parent.offset + chunk.start_char
            child.end_char_idx = parent.offset + chunk.end_char
            metadata.add_to(child, chunk)
        return children

    def _chunks_of(
        self, node: BaseNode, parent: Parent, document: Document
    ) -> tuple[list[Chunk], "_NodeMetadata"]:
        """Cut `document`, which has the node's text, so that each chunk fits with its metadata."""
        length = self._length()
        metadata = _NodeMetadata(node, parent, length, self.chunk_size, self.include_metadata)
        chunker = Chunker(
            self.chunk_size,
            length,
            self.chunk_overlap,
            self.join_sections,
            self.context,
            metadata.embedded,
            parent.headings,
        )
        metadata.require_room()
        language = self.lang or document.language
        engine = chunking_engine(self.model, language, self.layout, self.commercial_only)
        return next(split_each([document], chunker, engine)), metadata

    def _postprocess_parsed_nodes(
        self, nodes: list[BaseNode], parent_doc_map: Any
    ) -> list[BaseNode]:
        """Keep our offsets. LlamaIndex searches for each text, and errs where a text repeats."""
        exact: list[Any] = [(n, n.start_char_idx, n.end_char_idx) for n in list[Any](nodes)]
        nodes = super()._postprocess_parsed_nodes(nodes, parent_doc_map)
        for node, start, end in exact:
            node.start_char_idx, node.end_char_idx = start, end
        return nodes


class EduReader(BaseReader):
    """Reads files into chunks, each with its headings, its page and its file's fields.

    Of the metadata, a model is shown only the headings, which count towards `chunk_size`.

    format, column, encoding: as for `spacy_edu.read`.
    The other arguments are those of `EduNodeParser`.
    """

    def __init__(
        self,
        chunk_size: int = 512,
        chunk_overlap: int = 0,
        *,
        length: Callable[[str], float] | None = None,
        tokenizer: Callable[[str], Sized] | None = None,
        join_sections: bool = True,
        context: bool = False,
        model: str | Path | None = None,
        lang: str | None = None,
        layout: str | None = None,
        commercial_only: bool = False,
        format: str | None = None,
        column: str | None = None,
        encoding: str | None = None,
    ) -> None:
        self._reading = {"format": format, "column": column, "encoding": encoding}
        self._parser = EduNodeParser(
            chunk_size=chunk_size,
            chunk_overlap=chunk_overlap,
            length=length,
            tokenizer=tokenizer,
            join_sections=join_sections,
            context=context,
            model=None if model is None else str(model),
            lang=lang,
            layout=layout,
            commercial_only=commercial_only,
        )
        chunking_engine(self._parser.model, lang, layout, commercial_only)  # fail now, if at all

    def __getstate__(self) -> dict[str, Any]:
        return versioned(vars(self))

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(without_version(state))

    def lazy_load_data(
        self, file: str | Path, extra_info: Mapping[str, Any] | None = None
    ) -> Iterator[schema.Document]:
        """Yield a Document for each chunk. An unreadable file in a folder gets a warning.

        file: a file, a folder or a wildcard.
        extra_info: more metadata for every chunk, as `SimpleDirectoryReader` gives.
        """
        for document in read(file, **self._reading):
            shared = file_metadata(document) | dict(extra_info or {})
            parent = Parent(document.text, 0, "", shared)
            chunks, metadata = self._parser._chunks_of(_hiding("", shared), parent, document)
            for chunk in chunks:
                entries = deepcopy(shared) | place_metadata(document, chunk)
                child = _hiding(text_to_embed(chunk), entries)
                metadata.add_to(child, chunk)
                yield child


def _hiding(text: str, metadata: dict[str, Any]) -> schema.Document:
    """Make a Document whose metadata no model is shown."""
    return schema.Document(
        text=text,
        metadata=metadata,
        excluded_embed_metadata_keys=list(metadata),
        excluded_llm_metadata_keys=list(metadata),
    )


class _NodeMetadata:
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


class _Sendable:
    """Is unpickled as the function that it holds, even if that is a lambda or a closure."""

    def __init__(self, function: Callable[..., Any]) -> None:
        try:
            self._pickled = srsly.pickle_dumps(function)  # this is cloudpickle
        except Exception as error:
            raise EduError(
                f"{function!r} cannot be pickled ({error}), so no other process can use it. "
                "Define it at the top level of a module."
            ) from error

    def __reduce__(self) -> tuple[Any, ...]:
        return pickle.loads, (self._pickled,)
