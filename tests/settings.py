"""The product's settings, with a home of their own and no outside servers."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("TEVO_") and name != "TEVO_CACHE"]:
    del os.environ[name]
os.environ["TEVO_HOME"] = tempfile.mkdtemp(prefix="tevo-test-")
os.environ["TEVO_COSTLY_PER_MINUTE"] = "1000000"
atexit.register(shutil.rmtree, os.environ["TEVO_HOME"], ignore_errors=True)

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES, TEVO_HOME  # noqa: E402

DATABASES["default"]["TEST"] = {"NAME": str(TEVO_HOME / "test.sqlite3")}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
