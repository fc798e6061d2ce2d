"""Requests to an Elasticsearch or OpenSearch server, with its failures put in plain words.

The ``elasticsearch`` client refuses to talk to OpenSearch, so its transport is used directly.
"""

import base64
import logging
from collections.abc import Sequence
from pathlib import Path
from time import sleep
from typing import Any
from urllib.parse import unquote, urlsplit

from elastic_transport import ConnectionTimeout, TlsError, Transport, TransportError
from elastic_transport.client_utils import url_to_node_config

from core.errors import Unavailable

logger = logging.getLogger(__name__)

# Seconds to wait before each new attempt, while the server says that it is too busy.
PAUSES = (0.2, 0.5, 1, 2, 4, 8, 15, 30, 60)


class Connection:
    """Readers see these failures, so the server's address and own words go only to the log."""

    def __init__(self, url: str, api_key: str, ca_file: str) -> None:
        try:
            parts = urlsplit(url)
            if parts.scheme not in ("http", "https") or "@" in "".join(parts[2:]):
                raise ValueError
            address = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
            node = url_to_node_config(address, use_default_ports_for_scheme=True)
        except ValueError:
            raise Unavailable(
                "TEVO_SEARCH_URL must look like https://user:password@host:9200, with any "
                "/, ? or # in the password written as %2F, %3F or %23."
            ) from None
        if ca_file and not (parts.scheme == "https" and Path(ca_file).is_file()):
            raise Unavailable("TEVO_SEARCH_CA_FILE must name a file, and needs an https address.")
        self.headers = {"accept": "application/json"}
        if api_key:
            self.headers["authorization"] = f"ApiKey {api_key.strip()}"
        elif parts.username:
            pair = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
            self.headers["authorization"] = f"Basic {base64.b64encode(pair.encode()).decode()}"
        try:
            node = node.replace(ca_certs=ca_file) if ca_file else node
            self.transport = Transport([node], max_retries=1, retry_on_status=())
        except (ValueError, OSError) as error:
            raise Unavailable(f"The search server's TLS settings are wrong: {error}") from error

    def send(
        self,
        method: str,
        path: str,
        body: Any = None,
        allow: str = "",
        timeout: float = 120,
        pauses: Sequence[float] = PAUSES,
    ) -> dict[str, Any]:
        """A list is sent as lines of JSON. ``allow`` names a kind of error that does no harm."""
        for pause in [*pauses, None]:
            status, answer = self._request(method, path, body, timeout)
            if status != 429 or pause is None:
                break
            sleep(pause)
        error = answer.get("error") if isinstance(answer, dict) else None
        kind = error.get("type", "") if isinstance(error, dict) else ""
        if isinstance(answer, dict) and (status < 300 or (allow and kind == allow)):
            return answer
        logger.error("%s %s: the search server answered %s: %.1000s", method, path, status, answer)
        if status in (401, 403) and kind != "cluster_block_exception":
            raise Unavailable(f"The search server refused the site's credentials ({status}).")
        if kind == "index_not_found_exception":
            raise Unavailable("The search server has no index of this collection. Rebuild it.")
        if status == 429:
            raise Unavailable("The search server is too busy. Try again soon.")
        raise Unavailable(
            f"The search server gave no usable answer ({status} {kind}".strip() + ")."
        )

    def _request(self, method: str, path: str, body: Any, timeout: float) -> tuple[int, Any]:
        kind = "application/x-ndjson" if isinstance(body, list) else "application/json"
        headers = self.headers | ({} if body is None else {"content-type": kind})
        try:
            meta, answer = self.transport.perform_request(
                method, path, body=body, headers=headers, request_timeout=timeout
            )
        except TransportError as error:
            logger.error("The search server cannot be reached: %r", error)
            cause = {
                TlsError: ": TLS failed. Check TEVO_SEARCH_CA_FILE",
                ConnectionTimeout: f": it gave no answer in {timeout:.0f} seconds",
            }.get(type(error), "")
            raise Unavailable(f"The search server cannot be reached{cause}.") from error
        return meta.status, answer
