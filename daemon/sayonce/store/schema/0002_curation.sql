-- Typed turns that have not been searched for candidates yet.
CREATE TABLE unconsidered (
    turn INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE,
    time REAL NOT NULL
);
CREATE INDEX unconsidered_by_time ON unconsidered (time);

-- Memories that have not been compared with their neighbours yet.
CREATE TABLE uncompared (
    memory TEXT PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
    by_words INTEGER NOT NULL  -- that much is done, and it waits for the model
);
CREATE INDEX uncompared_by_stage ON uncompared (by_words);

-- How two memories stand to each other. `memory` is the one that prevails, or the later one.
CREATE TABLE links (
    memory TEXT NOT NULL REFERENCES memories ON DELETE CASCADE,
    other TEXT NOT NULL REFERENCES memories ON DELETE CASCADE,
    relation TEXT NOT NULL,
    settled INTEGER NOT NULL,  -- there is nothing to ask the user
    PRIMARY KEY (memory, other)
) WITHOUT ROWID;
CREATE INDEX links_by_other ON links (other);

-- The paths, scripts and dependencies that memories rely on, in each checkout.
CREATE TABLE anchors (
    memory TEXT NOT NULL REFERENCES memories ON DELETE CASCADE,
    checkout TEXT NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    presence TEXT NOT NULL  -- there, gone or unseen
);
CREATE INDEX anchors_by_memory ON anchors (memory);
CREATE INDEX anchors_by_checkout ON anchors (checkout);

-- What the user decided about a memory, and how each memory that it changed stood before.
CREATE TABLE verdicts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    memory TEXT NOT NULL REFERENCES memories ON DELETE CASCADE,
    verdict TEXT NOT NULL,
    offer TEXT NOT NULL,  -- what the inbox asked; empty outside it
    time REAL NOT NULL,
    links TEXT NOT NULL   -- JSON
);
CREATE INDEX verdicts_by_memory ON verdicts (memory);
CREATE TABLE snapshots (
    verdict INTEGER NOT NULL REFERENCES verdicts ON DELETE CASCADE,
    memory TEXT NOT NULL REFERENCES memories ON DELETE CASCADE,
    text TEXT NOT NULL,
    fields TEXT NOT NULL  -- JSON: all but the text
);
CREATE INDEX snapshots_by_verdict ON snapshots (verdict);
CREATE INDEX snapshots_by_memory ON snapshots (memory);

CREATE INDEX memories_by_state ON memories (state, origin);
CREATE INDEX memories_by_expiry ON memories (expires) WHERE expires IS NOT NULL;
