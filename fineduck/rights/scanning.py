"""Finds the documents that their sites' files opt out."""

from fineduck.workspace.folder import Workspace


def scan(workspace: Workspace, workers: int | None) -> None:
    """The caller holds the lock."""
