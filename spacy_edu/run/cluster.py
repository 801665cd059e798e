"""Answers shards on a Dask cluster. Only this process reads and writes files."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ..data.document import Document
from ..errors import EduError, outcome, result_of
from .findings import Failure, Reply
from .runners import Answer, Awaited

try:
    from distributed import Client, KilledWorker
except ImportError as error:
    raise EduError(
        'A cluster needs Dask. In a clone of spacy-edu, run: pip install ".[dask]"'
    ) from error


class _Task:
    """The work on one shard.

    It hides the documents from Dask, which would search plain arguments for other tasks' keys.
    """

    def __init__(self, answer: Answer, requests: Sequence[Document]) -> None:
        self._answer, self._requests = answer, requests

    def __call__(self) -> list[Reply] | Exception:
        """Give the replies or the error. So any error that Dask raises comes from the cluster."""
        return outcome(self._answer, self._requests)


class _Cluster:
    """A runner that sends each shard to a Dask scheduler."""

    def __init__(self, client: Client, answer: Answer, address: str) -> None:
        self._client, self._answer, self._address = client, answer, address

    def start(self, requests: Sequence[Document]) -> Awaited:
        """Submit a shard. If it kills the workers that take it, its halves are tried."""
        with self._reaching_the_scheduler():
            future = self._client.submit(_Task(self._answer, requests), pure=False)

        def wait() -> list[Reply]:
            try:
                with self._reaching_the_scheduler():
                    found = future.result()
            except KilledWorker:  # Dask has tried the shard on several: find the record to blame
                if len(requests) == 1:
                    return [Failure("every worker that took it died. Give them more memory.")]
                middle = len(requests) // 2
                return self.start(requests[:middle])() + self.start(requests[middle:])()
            return list(result_of(found))

        return wait

    def lookahead(self) -> int:
        """Allow three shards for each thread that there is now. Workers may join during the run."""
        with self._reaching_the_scheduler():
            return 3 * max(1, sum(self._client.nthreads().values()))

    @contextmanager
    def _reaching_the_scheduler(self) -> Iterator[None]:
        """Turn the errors of a lost scheduler into one that says what to do."""
        try:
            yield
        except KilledWorker:
            raise
        # What a lost scheduler raises depends on the moment, and on Dask's version.
        except Exception as error:
            raise EduError(
                f"The scheduler at {self._address} was lost, or could not run our task "
                f"({error!r:.200}). Run this again: finished shards are kept."
            ) from error


@contextmanager
def on_cluster(answer: Answer, address: str) -> Iterator[_Cluster]:
    """Connect to a scheduler, and give a runner that uses its workers."""
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise EduError(
            f"No Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`, "
            "and pass the address that it prints."
        ) from error
    with client:
        if not client.nthreads():
            print(f"Waiting for workers. Start some with: dask worker {address}", file=sys.stderr)
        yield _Cluster(client, answer, address)
