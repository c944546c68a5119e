import os
import secrets
import subprocess
from pathlib import Path

CORPUS = Path(__file__).parent.parent / "corpus"


def password():
    return "Zk7" + secrets.token_urlsafe(30).replace("-", "q").replace("_", "W")[:17]


def token():
    return "gh" + "p_" + password() + password()[:16]


def log(lines=400, mark=""):
    return "".join(f"2026-01-05 10:00:00 INFO GET /orders{mark}/{1000 + n} 200\n" for n in range(lines))


def cli(home, *words, given=""):
    """Runs the npm package's command line, which `TOOLWEIR_CLI` names."""
    env = {**os.environ, "TOOLWEIR_HOME": str(home)}
    command = ["node", os.environ["TOOLWEIR_CLI"], *words]
    return subprocess.run(command, input=given, env=env, capture_output=True, text=True, check=True).stdout
