-- Requests from their acknowledgement until their answer, by the id that their job has. A restart goes on with them.
CREATE TABLE inbox (key TEXT PRIMARY KEY, json TEXT NOT NULL) STRICT;
