"""Put odd inputs to every route of the API, as its OpenAPI schema suggests them.

    python -m benchmarks.odd_inputs [--examples 100] [--seed 1]

Schemathesis runs twice, as a signed-in user: with any values at all, and then with a real word
and document, so that the other parameters are tried where there is something to find.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from benchmarks.serving import TEVO, fresh_site

PINNED = [
    'slug = "sotu"',
    'slug = "sotu"\n"query.q" = "Britain"\n"path.id" = "1790-Washington-1"',
]
MAKE_TOKEN = "print(Token.objects.create(user=User.objects.create_user('reader')).key)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examples", default="100", help="for each route, in each run")
    parser.add_argument("--seed", default="1")
    given = parser.parse_args()
    with fresh_site() as site:
        shell = [*TEVO, "shell", "--command", MAKE_TOKEN]
        token = subprocess.check_output(shell, env=site.env, text=True).split()[-1]
        settings, codes = site.log.with_name("schemathesis.toml"), []
        for pinned in PINNED:
            settings.write_text(f"[parameters]\n{pinned}\n")
            command = [
                *(str(Path(sys.executable).with_name("schemathesis")), "run"),
                f"{site.url}/api/schema/",
                *("--header", f"Authorization: Token {token}"),
                *("--checks", "not_a_server_error", "--phases", "coverage,fuzzing"),
                *("--max-examples", given.examples, "--seed", given.seed),
                *("--max-redirects", "0", "--request-timeout", "120", "--continue-on-failure"),
            ]
            codes.append(subprocess.run(command, cwd=settings.parent).returncode)
        errors = site.errors()
    print("\n".join(errors), f"Errors in the server's log: {len(errors)}.", sep="\n")
    sys.exit(bool(errors) or any(codes))


if __name__ == "__main__":
    main()
