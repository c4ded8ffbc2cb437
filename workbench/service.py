"""A project as a running server holds it, with the work that goes on in the background."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from lexica.errors import InputError
from lexica.progress import Progress
from training.models import Model
from workbench import retraining, versions
from workbench.project import Project
from workbench.review import deciding
from workbench.review.acts import Act
from workbench.team.people import Person

T = TypeVar("T")
_log = logging.getLogger(__name__)


@dataclass
class Job:
    name: str
    stage: str = "Starting"
    share: float = 0.0
    result: str = ""
    error: str = ""
    ended: float = 0.0

    def progress(self, steps: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
        total = len(steps) if total is None and isinstance(steps, Sized) else total
        for number, step in enumerate(steps):
            self.stage, self.share = label, min(number / (total or 1), 1) if total else 0
            yield step


class Service:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.job: Job | None = None
        """The latest import, retraining or change of model. One runs at a time."""
        self._lock, self._model_lock = threading.Lock(), threading.Lock()
        self._spreader = ThreadPoolExecutor(1)
        self._decided: set[int] = set()
        self._model: tuple[object, Model] | None = None

    def start(self, name: str, work: Callable[[Progress], object]) -> Job:
        """What `work` returns is shown to people as its result."""
        with self._lock:
            if self.job and not self.job.ended:
                raise InputError(
                    f"{self.job.name} is still running. Try again when it has finished."
                )
            job = self.job = Job(name)
        threading.Thread(target=_run, args=(job, work), daemon=True).start()
        return job

    def warm_up(self) -> None:
        """Make now what the first request would otherwise wait for."""
        versions.mend(self.project)
        self.project.lexicon().lemmas_like("α", 1)
        self.project.lexicon().lookup("Ἀπροσδοκητόφρων")
        self.project.indexer.current()

    def record(self, acts: Sequence[Act], person: Person) -> dict[str, str]:
        """Returns the refusals once the rest is on the disk. Open words are re-ranked just after."""
        receipt = deciding.record(self.project, acts, person)
        with self._lock:
            is_waiting = bool(self._decided)
            self._decided |= receipt.words
        if receipt.words and not is_waiting:
            self._spreader.submit(self._follow_up)
        return receipt.refused

    def settle(self) -> None:
        """Wait until the decisions so far have had their effect on the open words."""
        self._spreader.submit(int).result()

    def model(self) -> Model:
        state = (self.project.version, self.project.conventions(), self.project.setting("revision"))
        with self._model_lock:
            if not self._model or self._model[0] != state:
                self._model = state, self.project.model()
            return self._model[1]

    def _follow_up(self) -> None:
        with self._lock:
            words, self._decided = self._decided, set()
        try:
            deciding.follow_up(self.project, words)
            is_idle = not self.job or (self.job.ended and not self.job.error)
            if is_idle and retraining.is_due(self.project):
                self.start(
                    "Retraining",
                    lambda progress: retraining.retrain(self.project, progress=progress),
                )
        except Exception:
            _log.exception("The open words could not be re-ranked")


def _run(job: Job, work: Callable[[Progress], object]) -> None:
    try:
        job.result = str(work(job.progress) or "")
    except (InputError, OSError) as error:
        job.error = str(error)
    except Exception:
        _log.exception("%s failed", job.name)
        job.error = f"{job.name} failed. No decision is lost. The terminal that runs the workbench has the details."
    job.ended = time.time()
