"""What happened earlier? SQLite through aiosqlite, with numbered migrations."""

from storage.database import Database, StorageError
from storage.documents import Documents
from storage.jobs import JobLedger, Usage
from storage.model_requests import RequestLedger

__all__ = ["Database", "Documents", "JobLedger", "RequestLedger", "StorageError", "Usage"]
