-- What was purged, in a form that recognises it but cannot give it back.
CREATE TABLE purged_memories (id TEXT PRIMARY KEY, time REAL NOT NULL);
CREATE TABLE purged_phrases (
    digest TEXT PRIMARY KEY,
    words INTEGER NOT NULL,
    anchor INTEGER NOT NULL,  -- a few bits of its longest word, to find it quickly
    place INTEGER NOT NULL,   -- of that word
    alone INTEGER NOT NULL    -- it counts only as a whole sentence
) WITHOUT ROWID;
CREATE TABLE purged_sessions (digest TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE purged_turns (fingerprint INTEGER PRIMARY KEY);

-- When each project was paused or removed.
CREATE TABLE pauses (project INTEGER NOT NULL REFERENCES projects, since REAL NOT NULL, until REAL);
CREATE INDEX pauses_by_project ON pauses (project);
-- Turns that were passed over, by a digest of their ids.
CREATE TABLE withheld_turns (digest INTEGER PRIMARY KEY);
-- Files that were passed over, and are to be read once their folder may be.
CREATE TABLE withheld_files (
    path TEXT PRIMARY KEY,
    folder TEXT NOT NULL,
    project INTEGER REFERENCES projects  -- NULL: the folder is excluded
);

CREATE TRIGGER project_paused AFTER UPDATE OF state ON projects
WHEN old.state = 'active' AND new.state != 'active'
BEGIN
    INSERT INTO pauses VALUES (new.id, (julianday('now') - 2440587.5) * 86400, NULL);
END;
CREATE TRIGGER project_resumed AFTER UPDATE OF state ON projects
WHEN old.state != 'active' AND new.state = 'active'
BEGIN
    UPDATE pauses SET until = (julianday('now') - 2440587.5) * 86400
    WHERE project = new.id AND until IS NULL;
    DELETE FROM withheld_files WHERE project = new.id;
END;
CREATE TRIGGER file_released AFTER DELETE ON withheld_files
BEGIN UPDATE files SET signature = '', position = '{}' WHERE path = old.path; END;

-- The questions that the optional LLM has answered, by digest, so that none is paid for twice.
CREATE TABLE judged (question TEXT PRIMARY KEY) WITHOUT ROWID;
