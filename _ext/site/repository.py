"""Where the book's source lives, for Binder, Colab and pip. The address is never invented."""

import os
import re
import subprocess
from pathlib import Path
from urllib.parse import quote

_REMOTE = re.compile(
    r"(?:https://(?:[^@/]+@)?|(?:ssh://)?git@)(?P<host>github\.com|gitlab\.com)[:/]"
    r"(?P<path>\w[\w.-]*(?:/[\w.][\w.-]*?)+?)(?:\.git)?/?",
    re.ASCII,
)


def repository_url(checkout: Path) -> str | None:
    """From PCH_REPO_URL, else GITHUB_REPOSITORY, else the git remote. Drops any credentials."""
    if given := os.environ.get("PCH_REPO_URL"):
        if url := _web_address(given):
            return url
        raise ValueError("PCH_REPO_URL must be a repository on github.com or gitlab.com")
    if name := os.environ.get("GITHUB_REPOSITORY"):
        return _web_address(f"https://github.com/{name}")
    try:
        command = ["git", "-C", str(checkout), "remote", "get-url", "origin"]
        return _web_address(subprocess.run(command, capture_output=True, text=True).stdout)
    except FileNotFoundError:
        return None


def binder_url(hub: str, repository: str, branch: str, file: str) -> str:
    """The address that opens a file of the repository in JupyterLab on a BinderHub."""
    host, path = repository.removeprefix("https://").split("/", 1)
    # Binder reads a GitLab project's whole path, with any subgroups, as one segment.
    project = f"gh/{path}" if host == "github.com" else f"gl/{quote(path, safe='')}"
    return f"{hub.rstrip('/')}/v2/{project}/{quote(branch, safe='')}?urlpath=lab/tree/{file}"


def colab_url(repository: str, file: str) -> str:
    """The address that opens a notebook of the branch that .github/publish-notebooks writes."""
    project = repository.removeprefix("https://github.com/")
    return f"https://colab.research.google.com/github/{project}/blob/colab/{file}"


def _web_address(remote: str) -> str | None:
    found = _REMOTE.fullmatch(remote.strip())
    if not found or (found["host"] == "github.com" and found["path"].count("/") > 1):
        return None
    return f"https://{found['host']}/{found['path']}"
