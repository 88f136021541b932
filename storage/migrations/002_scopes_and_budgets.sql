-- One row for each request that counts against the daily budgets. The user is NULL for the operator.
CREATE TABLE model_requests (id INTEGER PRIMARY KEY, user TEXT, asked_at REAL NOT NULL) STRICT;
CREATE INDEX model_requests_by_time ON model_requests (asked_at);

-- The statement that a link stands for in one server or chat, by "LINK SCOPE".
CREATE TABLE bindings (key TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;

-- What befell a problem's kits. As in `kits`, the key is the statement's hash, or "HASH SCOPE" where a
-- moderator has parted from the shared kit.
CREATE TABLE kit_histories (key TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;

-- Problems whose kits are to be written ahead, by "SCOPE HASH".
CREATE TABLE preparations (key TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;

-- What a model read from pictures, by their hash.
CREATE TABLE transcripts (key TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;

-- Contests that their judge has shown to be over, by link.
CREATE TABLE finished_contests (key TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;
