-- One row a call. Token counts are null where the provider reported none.
CREATE TABLE ai_usage (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL, -- RFC 3339, UTC
    connection TEXT NOT NULL,
    package TEXT NOT NULL,
    model TEXT NOT NULL,
    operation TEXT NOT NULL,
    outcome TEXT NOT NULL,
    input INTEGER,
    output INTEGER,
    cached INTEGER
);

CREATE INDEX ai_usage_at ON ai_usage (at);
