-- Practice rounds. A dormant one is over and has no work left, and is read only when somebody asks for it.
CREATE TABLE rounds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    community TEXT NOT NULL,
    dormant INTEGER NOT NULL DEFAULT 0,
    json TEXT NOT NULL
) STRICT;
CREATE INDEX rounds_by_community ON rounds (community);

-- A round's members and its organiser, so that a private chat finds their rounds.
CREATE TABLE round_users (user TEXT NOT NULL, round INTEGER NOT NULL, PRIMARY KEY (user, round)) STRICT;

-- All else that a round holds: submissions, hacks, code, kits, tests and evidence.
CREATE TABLE round_parts (
    round INTEGER NOT NULL,
    kind TEXT NOT NULL,
    number INTEGER NOT NULL,
    content BLOB NOT NULL,
    UNIQUE (round, kind, number)
) STRICT;
