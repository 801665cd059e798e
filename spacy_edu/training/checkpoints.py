"""Where a training run keeps its checkpoint, so that a stopped run can resume."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..storage.model_files import sha256


@contextmanager
def checkpoint_beside(output: Path | None, *run_inputs: object) -> Iterator[Path | None]:
    """Give the path of a run's checkpoint, and delete that file once the block has succeeded.

    The path lies beside the folder `output`. Its name holds a hash of `run_inputs`, which should be
    all that the result depends on, so a checkpoint resumes only the run that wrote it. Without an
    `output`, the path is None and the run keeps no checkpoint.
    """
    if output is None:
        yield None
        return
    output, run = output.absolute(), sha256(ascii(run_inputs).encode())[:8]
    checkpoint = output.with_name(f"{output.name}-{run}.checkpoint")
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    yield checkpoint
    checkpoint.unlink(missing_ok=True)
