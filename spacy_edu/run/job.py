"""What an engine is to do, as plain settings that can be sent to another process."""

from dataclasses import dataclass, field

from ..chunking.chunker import Chunker
from ..data.languages import ANY_LANGUAGE
from ..models.resolve import Task
from ..models.settings import ConnectiveSettings, RstSettings, Settings


@dataclass(frozen=True)
class Job:
    """All that is needed to build the same engine anywhere. Its repr is the same in every process.

    settings: the segmenter's.
    language: the texts' language code. "xx" is the model's own, and "auto" is each text's.
    task: SEGMENT finds EDUs. CHUNK finds them only in the blocks that are too long for a chunk.
        PARSE and CONNECT have no segmenter, so the documents must bring their EDUs.
    rst: the discourse parser's settings, or None for no discourse trees.
    chunker: how to cut, for the task CHUNK.
    keeps_edus: segment only the documents that have no EDUs.
    nbest: also find this many of each sentence's likeliest segmentations.
    with_syntax: also give each sentence's constituency tree.
    connectives: the connective finder's settings, or None for no connectives.
    hands_on_vectors: also give the encoder's vectors, for a connective finder in another engine.
    """

    settings: Settings = field(default_factory=Settings)
    language: str = ANY_LANGUAGE
    task: Task = Task.SEGMENT
    rst: RstSettings | None = None
    chunker: Chunker | None = None
    keeps_edus: bool = False
    nbest: int | None = None
    with_syntax: bool = False
    connectives: ConnectiveSettings | None = None
    hands_on_vectors: bool = False
