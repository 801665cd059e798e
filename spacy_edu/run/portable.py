"""Sends a worker's job to other processes, each of which loads the models for itself."""

import threading
from collections.abc import Sequence
from functools import lru_cache, partial

from ..data.document import Document
from ..errors import EduError
from .polyglot import AnyWorker, worker_for
from .replies import Reply
from .stream import Answer
from .worker import Job

_LOADING = threading.Lock()


def portable(worker: AnyWorker) -> Answer:
    """Give a function that does the worker's job in another process."""
    return partial(_answer_elsewhere, worker.job, worker.identity)


def _answer_elsewhere(job: Job, identity: str, requests: Sequence[Document]) -> list[Reply]:
    """Do a job with this process's worker, which is made on the first call."""
    with _LOADING:
        worker = _checked_worker(job, identity)
    return worker(requests)


@lru_cache(maxsize=2)
def _checked_worker(job: Job, identity: str) -> AnyWorker:
    """Make a worker, and check that it has the model of the process that sent the job."""
    worker = worker_for(job)
    if worker.identity != identity:
        raise EduError(
            f"A worker has another {job.settings.model!r} model, or another version of spacy-edu, "
            "than this process. Give every machine the same ones."
        )
    return worker
