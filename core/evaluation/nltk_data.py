"""The corpora of NLTK that senses are scored against."""

from collections.abc import Iterator
from contextlib import contextmanager

from core.errors import Unavailable


@contextmanager
def reading(*names: str) -> Iterator[None]:
    """Turn NLTK's ways of failing into a message that says what to install."""
    try:
        yield
    except ImportError as error:
        raise Unavailable("NLTK is not installed. Install the extra `evaluate`.") from error
    except LookupError as error:
        if type(error) is not LookupError:
            raise
        raise Unavailable(
            f"NLTK cannot find its data. Run `python -m nltk.downloader {' '.join(names)}`, "
            "or set NLTK_DATA to the folder that has it."
        ) from error
