-- What someone said goes only in columns named text, title, quote or paths, in tables with a
-- rowid: redacting again and purging find it by those names.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE projects (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    root TEXT NOT NULL UNIQUE,
    state TEXT NOT NULL DEFAULT 'active',  -- active, paused or removed
    added INTEGER NOT NULL DEFAULT 0,      -- by hand
    shared INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE checkouts (
    path TEXT PRIMARY KEY,
    project INTEGER NOT NULL REFERENCES projects,
    last_active REAL NOT NULL DEFAULT 0
);

-- How far each transcript, plan and notes file was read.
CREATE TABLE files (
    path TEXT NOT NULL,
    tool TEXT NOT NULL,
    kind TEXT NOT NULL,
    signature TEXT NOT NULL,  -- as it was when last read to its end
    position TEXT NOT NULL,
    modified REAL NOT NULL,
    last_read REAL,
    typed INTEGER NOT NULL,   -- it gave at least one human turn
    skipped TEXT NOT NULL,    -- bad records, one to a line
    fault TEXT NOT NULL,      -- why the last attempt failed
    attempts INTEGER NOT NULL,
    retry_at REAL,
    PRIMARY KEY (path, tool)
);

CREATE TABLE sessions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    tool TEXT NOT NULL,
    name TEXT NOT NULL,  -- the tool's own id
    project INTEGER REFERENCES projects,
    folder TEXT NOT NULL,
    branch TEXT NOT NULL,
    title TEXT NOT NULL,
    started REAL NOT NULL,
    updated REAL NOT NULL,
    mirror INTEGER NOT NULL,
    UNIQUE (name, tool)
);
CREATE INDEX sessions_by_project ON sessions (project, updated);

CREATE TABLE turns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    key TEXT NOT NULL,
    role TEXT NOT NULL,
    action TEXT NOT NULL,
    text TEXT NOT NULL,
    time REAL NOT NULL,
    paths TEXT NOT NULL,  -- one to a line
    scripted INTEGER NOT NULL,
    borrowed INTEGER NOT NULL,  -- from a file that may hold someone else's words
    fingerprint INTEGER,        -- shared with its copies in forked sessions
    copy INTEGER NOT NULL,
    uncurated INTEGER NOT NULL,
    UNIQUE (session, key)
);
CREATE INDEX turns_in_order ON turns (session, id);
CREATE INDEX turns_by_fingerprint ON turns (fingerprint) WHERE fingerprint IS NOT NULL;
CREATE INDEX turns_uncurated ON turns (time) WHERE uncurated;
CREATE INDEX actions_by_time ON turns (time) WHERE action IN ('edit', 'command');

CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT NOT NULL,
    checkout TEXT NOT NULL,  -- empty unless it is a rule file of one checkout
    kind TEXT NOT NULL,      -- rules, notes or plan
    tool TEXT NOT NULL,
    project INTEGER REFERENCES projects,
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    time REAL NOT NULL,
    digest TEXT NOT NULL,    -- of all that its memories depend on
    UNIQUE (checkout, path)
);

CREATE TABLE memories (
    id TEXT PRIMARY KEY,
    project INTEGER REFERENCES projects,  -- NULL: global
    globs TEXT NOT NULL,                  -- one to a line
    text TEXT NOT NULL,
    gist TEXT NOT NULL,                   -- the key of its text without a heading's context
    kind TEXT NOT NULL,
    state TEXT NOT NULL,
    origin TEXT NOT NULL,
    score REAL NOT NULL,
    pinned INTEGER NOT NULL,
    created REAL NOT NULL,
    confirmed REAL NOT NULL,
    expires REAL,
    replaced_by TEXT
);
CREATE INDEX memories_by_project ON memories (project, state);

-- Every wording that a memory has had, so that an old one is not learnt as new.
CREATE TABLE wordings (
    scope TEXT NOT NULL,
    key TEXT NOT NULL,
    memory TEXT NOT NULL REFERENCES memories ON DELETE CASCADE,
    PRIMARY KEY (scope, key)
) WITHOUT ROWID;
CREATE INDEX wordings_by_memory ON wordings (memory);

CREATE TABLE evidence (
    memory TEXT NOT NULL REFERENCES memories ON DELETE CASCADE,
    quote TEXT NOT NULL,
    tool TEXT NOT NULL,
    session TEXT NOT NULL,  -- the tool's own id; empty outside a conversation
    time REAL NOT NULL,
    path TEXT NOT NULL,     -- empty unless it stood in a file
    turn INTEGER,
    scripted INTEGER NOT NULL
);
CREATE INDEX evidence_by_memory ON evidence (memory);

-- Where a memory stands in a file at present.
CREATE TABLE statements (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    memory TEXT NOT NULL REFERENCES memories ON DELETE CASCADE,
    line INTEGER NOT NULL,
    gist TEXT NOT NULL,
    origin TEXT NOT NULL,
    PRIMARY KEY (document, memory)
) WITHOUT ROWID;
CREATE INDEX statements_by_memory ON statements (memory);

-- Each change to a memory, with the text and state that it left.
CREATE TABLE history (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    memory TEXT NOT NULL REFERENCES memories ON DELETE CASCADE,
    time REAL NOT NULL,
    change TEXT NOT NULL,
    text TEXT NOT NULL,
    state TEXT NOT NULL
);
CREATE INDEX history_by_memory ON history (memory);

-- Projects whose files lag their memories; 0 stands for the global ones.
CREATE TABLE unpublished (project INTEGER PRIMARY KEY);

-- What the index holds: a stretch of one turn, document or memory. A row never changes.
CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    turn INTEGER REFERENCES turns ON DELETE CASCADE,
    document INTEGER REFERENCES documents ON DELETE CASCADE,
    memory TEXT REFERENCES memories ON DELETE CASCADE,
    start INTEGER NOT NULL,
    length INTEGER NOT NULL,
    time REAL NOT NULL,
    vector INTEGER NOT NULL  -- 0: wanted, 1: in the index, 2: keywords are enough
);
CREATE INDEX passages_by_turn ON passages (turn) WHERE turn IS NOT NULL;
CREATE INDEX passages_by_document ON passages (document) WHERE document IS NOT NULL;
CREATE INDEX passages_by_memory ON passages (memory) WHERE memory IS NOT NULL;
CREATE INDEX passages_to_embed ON passages (memory IS NOT NULL, time) WHERE vector = 0;
CREATE TABLE dropped_passages (id INTEGER PRIMARY KEY);
CREATE TRIGGER passage_dropped AFTER DELETE ON passages
BEGIN INSERT INTO dropped_passages VALUES (old.id); END;

-- The files that hold text of ours, and what we wrote in them lately.
CREATE TABLE written (
    path TEXT PRIMARY KEY,
    checkout TEXT NOT NULL,  -- empty at the user's level
    own INTEGER NOT NULL,
    shared INTEGER NOT NULL,
    created INTEGER NOT NULL,  -- the file did not exist before
    folders INTEGER NOT NULL,  -- how many folders above it we made
    globs TEXT NOT NULL
);
CREATE TABLE versions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT NOT NULL REFERENCES written ON DELETE CASCADE ON UPDATE CASCADE,
    stamp TEXT NOT NULL,
    items TEXT NOT NULL,  -- JSON: the likeness of each line, to its memory
    time REAL NOT NULL
);
CREATE INDEX versions_by_path ON versions (path);

-- What the last publishing of each checkout found, as JSON.
CREATE TABLE reports (checkout TEXT PRIMARY KEY, report TEXT NOT NULL);
