"""Put odd inputs to every route of the API, as its OpenAPI schema suggests them.

    python -m benchmarks.odd_inputs [--examples 100] [--seed 1] [--routes PATTERN]

Schemathesis runs twice, as a signed-in user: with any values at all, and then with a real word,
document and cluster, so that the other parameters are tried where there is something to find.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from benchmarks.serving import TEVO, fresh_site

REAL = {
    "query.q": "peace",
    "path.id": "1790-Washington-1",
    "query.id": "1790-Washington-1",
    "query.field": "party",
    "query.part": "p1u1c1",
    "query.a": "p1u1c1",
    "query.b": "p2u1c1",
}
MAKE_TOKEN = "print(Token.objects.create(user=User.objects.create_user('reader')).key)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examples", default="100", help="for each route, in each run")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--routes", default=".", help="a pattern that their paths must have")
    given = parser.parse_args()
    with fresh_site() as site:
        shell = [*TEVO, "shell", "--command", MAKE_TOKEN]
        token = subprocess.check_output(shell, env=site.env, text=True).split()[-1]
        settings, codes = site.log.with_name("schemathesis.toml"), []
        for real in ({}, REAL):
            pinned = (f'"{name}" = "{value}"\n' for name, value in real.items())
            settings.write_text(f'[parameters]\nslug = "sotu"\n{"".join(pinned)}')
            command = [
                *(str(Path(sys.executable).with_name("schemathesis")), "run"),
                f"{site.url}/api/schema/",
                *("--header", f"Authorization: Token {token}"),
                *("--checks", "not_a_server_error", "--phases", "coverage,fuzzing"),
                *("--include-path-regex", given.routes),
                *("--max-examples", given.examples, "--seed", given.seed),
                *("--max-redirects", "0", "--request-timeout", "120", "--continue-on-failure"),
            ]
            codes.append(subprocess.run(command, cwd=settings.parent).returncode)
        errors = site.errors()
    print("\n".join(errors), f"Errors in the server's log: {len(errors)}.", sep="\n")
    sys.exit(bool(errors) or any(codes))


if __name__ == "__main__":
    main()
